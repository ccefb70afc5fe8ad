const { error, invalidArgType, invalidArgValue, missingArgs } = internalBinding('errors');
const { defaultMaxListeners } = internalBinding('events');
const { checkAbortSignal, checkObject } = internalBinding('validate');
const { CustomEvent, Event, findState } = require('internal/events/event');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

const { throwOnNextTick, warnOfTargetLeak } = lazy.functions({}, 'internal/events/mishaps', [
  'throwOnNextTick',
  'warnOfTargetLeak',
]);

const INSISTENT = Symbol.for('minode.insistent');

/**
 * @typedef {object} Listener
 * @property {any} callback a function, or an object with `handleEvent`
 * @property {boolean} capture
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [insistent] runs even after `stopImmediatePropagation`
 * @property {boolean} [bare] added as to an emitter, so it is given the event's value and not the event
 * @property {boolean} [removed]
 */

/** The listeners of one target. */
class Registry {
  /** A list only ever grows. Removal replaces it, so that a dispatch needs no copy. @type {Map<string, Listener[]>} */
  lists = new Map();
  limit = defaultMaxListeners();
  warned = false;
  /** Told of each change, for targets that act on being listened to. @type {(type: string, count: number) => void} */
  onChange;

  /** @param {EventTarget} target */
  constructor(target) {
    this.target = target;
  }

  /** @param {number} limit */
  setLimit(limit) {
    this.limit = limit;
    this.warned = false;
  }

  /** @param {string} type */
  callbacks(type) {
    return this.lists.get(type)?.map((listener) => listener.callback) ?? [];
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {boolean} capture
   */
  find(type, callback, capture) {
    return this.lists.get(type)?.find((each) => each.callback === callback && each.capture === capture);
  }

  /**
   * @param {string} type
   * @param {Listener} listener
   */
  add(type, listener) {
    if (this.find(type, listener.callback, listener.capture)) return;
    const list = this.lists.get(type) ?? [];
    list.push(listener);
    this.lists.set(type, list);
    if (this.limit > 0 && list.length > this.limit && !this.warned) {
      this.warned = true;
      warnOfTargetLeak(this.target, type, list.length, this.limit);
    }
    this.onChange?.(type, list.length);
  }

  /**
   * @param {string} type
   * @param {Listener | undefined} listener
   */
  remove(type, listener) {
    const index = this.lists.get(type)?.indexOf(listener) ?? -1;
    if (index < 0) return;
    listener.removed = true;
    const list = this.lists.get(type).toSpliced(index, 1);
    if (list.length === 0) this.lists.delete(type);
    else this.lists.set(type, list);
    this.onChange?.(type, list.length);
  }

  /** @param {Event} event */
  dispatch(event) {
    const state = findState(event);
    state.target = this.target;
    this.deliver(state.type, event, () => event);
    return !state.prevented;
  }

  /**
   * @param {string} type
   * @param {unknown} value what bare listeners are given
   * @param {() => Event} makeEvent called at most once, when another listener needs it
   */
  deliver(type, value, makeEvent) {
    /** @type {Event | undefined} */
    let event;
    let state;
    const list = this.lists.get(type);
    for (let index = 0, count = list?.length ?? 0; index < count; index++) {
      const listener = list[index];
      if (!event && !listener.bare) {
        event = makeEvent();
        state = findState(event);
        state.target = this.target;
        state.dispatching = true;
      }
      if (listener.removed || (state?.stoppedImmediately && !listener.insistent)) continue;
      if (listener.once) this.remove(type, listener);
      if (state) state.passive = listener.passive;
      callListener(listener.callback, this.target, listener.bare ? value : event);
    }
    if (state) state.passive = state.dispatching = false;
  }
}

/**
 * A listener's failure does not stop the dispatch: it becomes an uncaught exception.
 * @param {any} callback
 * @param {EventTarget} target
 * @param {unknown} argument
 */
function callListener(callback, target, argument) {
  try {
    const result = typeof callback === 'function' ? callback.call(target, argument) : callback.handleEvent?.(argument);
    if (typeof result?.then === 'function') result.then(undefined, throwOnNextTick);
  } catch (thrown) {
    throwOnNextTick(thrown);
  }
}

/** @type {(value: unknown) => Registry | undefined} */
let registryOf;

/** @param {unknown} target */
function ownRegistry(target) {
  const registry = registryOf(target);
  if (!registry) throw invalidThis('EventTarget');
  return registry;
}

/**
 * Tells whether there is a listener at all.
 * @param {unknown} callback
 */
function checkListener(callback) {
  if (callback == null) return false;
  if (Object(callback) !== callback) throw invalidArgType('listener', 'EventListener', callback);
  return true;
}

/** @param {unknown} type */
function toType(type) {
  if (typeof type === 'symbol') throw invalidArgValue('value', type);
  return `${type}`;
}

/**
 * @param {any} options
 * @returns {Record<string | symbol, any>}
 */
function toOptions(options) {
  if (typeof options === 'boolean' || options == null) return { capture: options };
  return typeof options === 'function' || Array.isArray(options) ? options : checkObject(options, 'options');
}

class EventTarget {
  /** Made on first use: most signals are never listened to. @type {Registry} */
  #registry;

  static {
    registryOf = (/** @type {any} */ value) => {
      return #registry in Object(value) ? (value.#registry ??= new Registry(value)) : undefined;
    };
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {unknown} [options]
   */
  addEventListener(type, callback, options = undefined) {
    const registry = ownRegistry(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    const { capture, once, passive, signal, [INSISTENT]: insistent } = toOptions(options);
    checkAbortSignal(signal, 'options.signal');
    if (!checkListener(callback)) {
      const warning = new Error(`addEventListener called with ${callback} which has no effect.`);
      process.emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target: this, type }));
      return;
    }
    if (signal?.aborted) return;
    const name = toType(type);
    const listener = { callback, capture: Boolean(capture), once, passive, insistent };
    signal?.addEventListener('abort', () => registry.remove(name, listener), { once: true, [INSISTENT]: true });
    registry.add(name, listener);
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  removeEventListener(type, callback, options = undefined) {
    const registry = ownRegistry(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    if (!checkListener(callback)) return;
    const name = toType(type);
    registry.remove(name, registry.find(name, callback, options === true || Boolean(options?.capture)));
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    const registry = ownRegistry(this);
    if (arguments.length === 0) throw missingArgs('event');
    const state = findState(event);
    if (!state) throw invalidArgType('event', 'Event', event);
    if (state.dispatching) throw error('ERR_EVENT_RECURSION', `The event "${state.type}" is already being dispatched`);
    return registry.dispatch(event);
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    ownRegistry(this);
    return showWebObject(this, {}, depth, options);
  }
}

exposeWebClass(EventTarget);

/**
 * Adds an `onTYPE` property. Its handler keeps the place among the listeners that it had when first set.
 * @param {object} prototype
 * @param {string} type
 */
function defineEventHandler(prototype, type) {
  /** @type {WeakMap<object, { handler: any, listener: Listener }>} */
  const slots = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      ownRegistry(this);
      return slots.get(this)?.handler ?? null;
    },
    set(handler) {
      const registry = ownRegistry(this);
      const slot = slots.get(this);
      if (typeof handler !== 'function') {
        registry.remove(type, slot?.listener);
        slots.delete(this);
      } else if (slot) {
        slot.handler = handler;
      } else {
        const callback = (/** @type {Event} */ event) => slots.get(this).handler.call(this, event);
        const listener = { callback, capture: false };
        slots.set(this, { handler, listener });
        registry.add(type, listener);
      }
    },
  });
}

/**
 * Dispatches an event that comes from the runtime, so that `isTrusted` is true.
 * @param {EventTarget} target
 * @param {Event} event
 */
function dispatchTrusted(target, event) {
  findState(event).trusted = true;
  ownRegistry(target).dispatch(event);
}

module.exports = { CustomEvent, Event, EventTarget, defineEventHandler, dispatchTrusted, registryOf };
