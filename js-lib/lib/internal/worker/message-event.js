const { Event } = require('internal/events/event-target');
const { exposeWebClass } = require('internal/shared/web-class');

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkPort(value, name) {
  if (value instanceof require('internal/worker/port').MessagePort) return value;
  const shown = internalBinding('inspect').inspect(value);
  throw new TypeError(
    `MessageEvent constructor: Expected eventInitDict.${name} ("${shown}") to be an instance of MessagePort.`,
  );
}

class MessageEvent extends Event {
  #data;
  #origin;
  #lastEventId;
  #source;
  #ports;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    if (typeof ports?.[Symbol.iterator] !== 'function') {
      throw new TypeError(`MessageEvent constructor: eventInitDict.ports (${ports}) is not iterable.`);
    }
    this.#data = data;
    this.#origin = `${origin}`;
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : checkPort(source, 'source');
    this.#ports = Object.freeze(Array.from(ports, (port, index) => checkPort(port, `ports[${index}]`)));
  }

  static {
    // Unlike the constructor, this keeps `undefined` as data.
    exports.messageEvent = (/** @type {string} */ type, /** @type {unknown} */ data, /** @type {object[]} */ ports) => {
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
}

exposeWebClass(MessageEvent);

exports.MessageEvent = MessageEvent;
