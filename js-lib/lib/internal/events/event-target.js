const { invalidArgType, missingArgs, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkObject } = internalBinding('validate');
const { CustomEvent, Event, findState } = require('internal/events/event');
const { Registry } = require('internal/events/registry');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

/** A property and not a private field, so that a proxy of a target works as the target does. */
const REGISTRY = Symbol('listeners');
const INSISTENT = Symbol.for('minode.insistent');

/**
 * @typedef {{ once?: boolean, capture?: boolean, passive?: boolean, signal?: AbortSignal, [INSISTENT]?: true }} Options
 * @typedef {InstanceType<typeof Registry>} Listeners
 */

/** @param {{ [REGISTRY]?: Listeners } | undefined} target */
const findRegistry = (target) => target?.[REGISTRY];

/** @param {object} target */
function registryOf(target) {
  const registry = findRegistry(target);
  if (!registry) throw invalidThis('EventTarget');
  return registry;
}

/** Tells whether there is a listener at all. @param {unknown} callback @returns {callback is object} */
function checkListener(callback) {
  if (callback == null) return false;
  if (Object(callback) !== callback) throw invalidArgType('listener', 'EventListener', callback);
  return true;
}

/** @param {unknown} type */
function toType(type) {
  if (typeof type !== 'symbol') return `${type}`;
  throw nodeError('ERR_INVALID_ARG_TYPE', 'Value is a Symbol and cannot be converted to a string.');
}

/** @param {Options | boolean | null | undefined} options @returns {Options} */
function toOptions(options) {
  if (typeof options === 'boolean' || options == null) return { capture: options === true };
  return typeof options === 'function' || Array.isArray(options) ? options : checkObject(options, 'options');
}

/**
 * @param {EventTarget} target @param {unknown} type @param {unknown} callback @param {Options} options
 * @param {boolean} bare whether it is added as to an emitter
 */
function addListener(target, type, callback, { once, capture, passive, signal, [INSISTENT]: insistent }, bare) {
  const registry = registryOf(target);
  checkAbortSignal(signal, 'options.signal');
  if (!checkListener(callback)) {
    const warning = new Error(`addEventListener called with ${callback} which has no effect.`);
    process.emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target, type }));
    return;
  }
  const name = toType(type);
  if (signal?.aborted) return;
  if (signal) removeOnAbort(signal, new WeakRef(registry), name, callback, Boolean(capture));
  registry.add(target, name, { callback, capture: Boolean(capture), once, passive, insistent, bare });
}

/**
 * A function of its own, so that the signal's listener holds nothing of the target.
 * @param {AbortSignal} signal @param {WeakRef<Listeners>} registry
 * @param {string} type @param {object} callback @param {boolean} capture
 */
function removeOnAbort(signal, registry, type, callback, capture) {
  const remove = () => registry.deref()?.forget(type, callback, capture);
  signal.addEventListener('abort', remove, { once: true, [INSISTENT]: true });
}

class EventTarget {
  [REGISTRY] = new Registry();

  /** @param {string} type @param {unknown} callback @param {object | boolean} [options] */
  addEventListener(type, callback, options = undefined) {
    registryOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    addListener(this, type, callback, toOptions(options), false);
  }

  /** @param {string} type @param {unknown} callback @param {Options | boolean} [options] */
  removeEventListener(type, callback, options = undefined) {
    const registry = registryOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    if (!checkListener(callback)) return;
    registry.forget(toType(type), callback, Boolean(typeof options === 'boolean' ? options : options?.capture));
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    const registry = registryOf(this);
    if (arguments.length === 0) throw missingArgs('event');
    const state = findState(event);
    if (!state) throw invalidArgType('event', 'Event', event);
    if (state.dispatching) throw nodeError('ERR_EVENT_RECURSION', state.type);
    state.target = this;
    registry.deliver(this, event.type, event, () => event);
    return !(state.cancelable && state.prevented);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return this.constructor.name;
    return showWebObject(this, {}, depth, { ...options, depth: null });
  }
}

exposeWebClass(EventTarget);

/**
 * Adds an `onTYPE` property. Its handler keeps the place among the listeners that it had when first set.
 * @param {object} prototype @param {string} type
 */
function defineEventHandler(prototype, type) {
  const accessor = {
    /** @this {EventTarget} */
    get() {
      return registryOf(this).handlerOf(type)?.handler ?? null;
    },
    /** @this {EventTarget} @param {unknown} handler */
    set(handler) {
      registryOf(this).setHandler(this, type, handler);
    },
  };
  Object.defineProperty(accessor.get, 'name', { value: `get on${type}` });
  Object.defineProperty(accessor.set, 'name', { value: `set on${type}` });
  Object.defineProperty(prototype, `on${type}`, { ...accessor, enumerable: true, configurable: true });
}

/**
 * Dispatches an event that comes from the runtime, so that `isTrusted` is true.
 * @param {EventTarget} target @param {Event} event
 */
function dispatchTrusted(target, event) {
  const state = findState(event);
  if (state) state.trusted = true;
  target.dispatchEvent(event);
}

module.exports = {
  CustomEvent,
  Event,
  EventTarget,
  addListener,
  defineEventHandler,
  dispatchTrusted,
  findRegistry,
  registryOf,
};
