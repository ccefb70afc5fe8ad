const { Event } = require('internal/events/event-target');
const { exposeUncloneable } = require('internal/shared/web-class');

/**
 * @typedef {{ data?: unknown, origin?: unknown, lastEventId?: unknown, source?: unknown, ports?: Iterable<unknown> }} Init
 */

/** @param {string} problem */
const refusal = (problem) => new TypeError(`MessageEvent constructor: ${problem}.`);

/** @param {unknown} value @param {string} name */
function checkPort(value, name) {
  if (value instanceof require('internal/worker/port').MessagePort) return value;
  const shown = internalBinding('inspect').inspect(value);
  throw refusal(`Expected eventInitDict.${name} ("${shown}") to be an instance of MessagePort`);
}

/** @param {Iterable<unknown>} ports */
function toPorts(ports) {
  if (Object(ports) !== ports) throw refusal(`eventInitDict.ports (${String(ports)}) is not iterable`);
  if (typeof ports[Symbol.iterator] !== 'function') throw refusal('eventInitDict.ports is not iterable');
  return Object.freeze(Array.from(ports, (port, index) => checkPort(port, `ports[${index}]`)));
}

/** Unlike the constructor, this keeps `undefined` as data. @type {(type: string, data: unknown, ports?: object[]) => Event} */
let messageEvent;

class MessageEvent extends Event {
  /** @type {unknown} */
  #data;
  #origin;
  #lastEventId;
  #source;
  #ports;

  /** @param {string} type @param {(Init & EventInit) | null} [init] */
  constructor(type, init = undefined) {
    if (arguments.length === 0) throw refusal('1 argument required, but 0 found');
    if (init != null && Object(init) !== init) throw refusal(`Expected ${init} to be one of: Null, Undefined, Object`);
    super(type, { bubbles: init?.bubbles, cancelable: init?.cancelable, composed: init?.composed });
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    this.#data = data;
    this.#origin = `${origin}`;
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : checkPort(source, 'source');
    this.#ports = toPorts(ports);
  }

  static {
    messageEvent = (type, data, ports) => {
      const event = new MessageEvent(type, { ports });
      event.#data = data;
      return event;
    };
  }

  get data() {
    return this.#data;
  }

  get origin() {
    return this.#origin;
  }

  get lastEventId() {
    return this.#lastEventId;
  }

  get source() {
    return this.#source;
  }

  get ports() {
    return this.#ports;
  }

  /** As in Node, it gives a new event and leaves this one as it is. @param {string} type @param {...any} rest */
  initMessageEvent(type, ...rest) {
    const [bubbles, cancelable, data, origin, lastEventId, source, ports] = rest;
    return new MessageEvent(type, { bubbles, cancelable, data, origin, lastEventId, source, ports });
  }
}

exposeUncloneable(MessageEvent);

module.exports = { MessageEvent, messageEvent };
