// The constructors of events and their targets. Their methods are native.
const { missingArgs } = internalBinding('errors');
const binding = internalBinding('event_target');
const { defineConstants, exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

const { registryOf } = binding;
const INSISTENT = Symbol.for('minode.insistent');

class Event {
  /** @param {string} type @param {EventInit} [options] */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    binding.initEvent(this, type, options);
  }

  /** @this {EventMembers} @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { type, defaultPrevented, cancelable, timeStamp } = this;
    if (depth < 0) return this.constructor.name;
    return showWebObject(this, { type, defaultPrevented, cancelable, timeStamp }, depth, options);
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

class EventTarget {
  constructor() {
    binding.initTarget(this);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return this.constructor.name;
    return showWebObject(this, {}, depth, { ...options, depth: null });
  }
}

for (const type of [Event, CustomEvent, EventTarget]) exposeWebClass(type);
defineConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
Object.defineProperty(binding.addEventMethods(Event.prototype), 'isTrusted', { configurable: false });
binding.addTargetMethods(EventTarget.prototype);

/** Adds an `onTYPE` property. @param {object} prototype @param {string} type */
function defineEventHandler(prototype, type) {
  const accessor = {
    get() {
      return registryOf(this).handler(type) ?? null;
    },
    /** @param {unknown} handler */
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
 * @param {TargetMembers} target @param {EventMembers} event
 */
function dispatchTrusted(target, event) {
  target.dispatchEvent(binding.trust(event));
}

/**
 * A listener that removes another. It is made apart, so that it holds nothing of the target.
 * @param {WeakRef<ListenerRegistry>} registry @param {Parameters<ListenerRegistry['forget']>} listener
 */
const remover = (registry, listener) => () => registry.deref()?.forget(...listener);

/**
 * @param {AbortSignal} signal @param {ListenerRegistry} registry
 * @param {Parameters<ListenerRegistry['forget']>} listener
 */
function removeOnAbort(signal, registry, ...listener) {
  signal.addEventListener('abort', remover(new WeakRef(registry), listener), { once: true, [INSISTENT]: true });
}

/** @param {{ handleEvent?: Function }} listener @param {unknown} event */
const callHandleEvent = (listener, event) => listener.handleEvent?.(event);

/** @param {Partial<PromiseLike<unknown>>} result what a listener returned */
function watchForRejection(result) {
  if (typeof result.then !== 'function') return;
  result.then(undefined, (error) => require('internal/events/mishaps').throwOnNextTick(error));
}

module.exports = {
  CustomEvent: /** @type {WithMembers<typeof CustomEvent, EventMembers>} */ (CustomEvent),
  Event: /** @type {WithMembers<typeof Event, EventMembers>} */ (Event),
  EventTarget: /** @type {WithMembers<typeof EventTarget, TargetMembers>} */ (EventTarget),
  callHandleEvent,
  defineEventHandler,
  dispatchTrusted,
  removeOnAbort,
  watchForRejection,
};
