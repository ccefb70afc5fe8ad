const { missingArgs } = internalBinding('errors');
const { checkObject } = internalBinding('validate');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {number} timeStamp
 * @property {boolean} bubbles
 * @property {boolean} cancelable
 * @property {boolean} [composed]
 * @property {object} [target]
 * @property {boolean} [dispatching]
 * @property {boolean} [passive] the running listener may not cancel the event
 * @property {boolean} [prevented]
 * @property {boolean} [stopped]
 * @property {boolean} [stoppedImmediately]
 * @property {boolean} [trusted]
 */

/** @type {(value: object) => EventState | undefined} */
let findState;

/** @param {object} event */
function stateOf(event) {
  const state = findState(event);
  if (!state) throw invalidThis('Event');
  return state;
}

/** @param {EventState} state */
const isPrevented = (state) => state.cancelable && state.prevented === true;

class Event {
  /** @type {EventState} */
  #state;

  static {
    findState = (value) => (Object(value) === value && #state in value ? value.#state : undefined);
  }

  /** @param {string} type @param {EventInit} [options] */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    if (options != null) checkObject(options, 'options');
    this.#state = {
      type: `${type}`,
      timeStamp: process.uptime() * 1000,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
    };
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArgs('type');
    const state = stateOf(this);
    if (state.dispatching) return;
    Object.assign(state, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  stopImmediatePropagation() {
    Object.assign(stateOf(this), { stopped: true, stoppedImmediately: true });
  }

  preventDefault() {
    const state = stateOf(this);
    if (state.cancelable && !state.passive) state.prevented = true;
  }

  get target() {
    return stateOf(this).target ?? null;
  }

  get currentTarget() {
    const state = stateOf(this);
    return state.dispatching ? state.target : null;
  }

  get srcElement() {
    return stateOf(this).target ?? null;
  }

  get type() {
    return stateOf(this).type;
  }

  get cancelable() {
    return stateOf(this).cancelable;
  }

  get defaultPrevented() {
    return isPrevented(stateOf(this));
  }

  get timeStamp() {
    return stateOf(this).timeStamp;
  }

  composedPath() {
    const state = stateOf(this);
    return state.dispatching ? [state.target] : [];
  }

  get returnValue() {
    return !isPrevented(stateOf(this));
  }

  set returnValue(value) {
    if (!value) Event.prototype.preventDefault.call(this);
  }

  get bubbles() {
    return stateOf(this).bubbles;
  }

  get composed() {
    return stateOf(this).composed;
  }

  get eventPhase() {
    return stateOf(this).dispatching ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get cancelBubble() {
    return stateOf(this).stopped === true;
  }

  set cancelBubble(value) {
    if (value) stateOf(this).stopped = true;
  }

  stopPropagation() {
    stateOf(this).stopped = true;
  }

  get isTrusted() {
    return findState(this)?.trusted === true;
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { type, prevented = false, cancelable, timeStamp } = stateOf(this);
    if (depth < 0) return this.constructor.name;
    return showWebObject(this, { type, defaultPrevented: prevented, cancelable, timeStamp }, depth, options);
  }
}

class CustomEvent extends Event {
  #detail;

  /** @param {string} type @param {EventInit & { detail?: unknown }} [options] */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (!(#detail in Object(this))) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

exposeWebClass(Event, PHASES);
exposeWebClass(CustomEvent);
Object.defineProperty(Event.prototype, 'isTrusted', { configurable: false });

module.exports = { CustomEvent, Event, findState, stateOf };
