// The stores of all AsyncLocalStorage objects are one Map, the frame. A frame is never changed once it is current,
// so the host can carry it to callbacks by reference.

const { currentFrame, swapFrame, newTaskId } = internalBinding('async_context');
const { nodeError } = internalBinding('errors');
const { checkFunction, checkObject, checkString } = internalBinding('validate');
const { scope } = require('internal/async-hooks/scope');

class AsyncResource {
  #frame = currentFrame();
  /** @type {AsyncRecord} */
  #record;

  /** @param {string} type @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options] */
  constructor(type, options = {}) {
    checkString(type, 'type');
    const settings = typeof options === 'number' ? { triggerAsyncId: options } : options;
    const { triggerAsyncId: trigger = scope.id(), requireManualDestroy = false } = settings;
    if (!Number.isSafeInteger(trigger) || trigger < -1) throw nodeError('ERR_INVALID_ASYNC_ID', trigger);
    this.#record = { id: newTaskId(), trigger, resource: this };
    scope.hooks?.announce(this.#record, type, !requireManualDestroy);
  }

  /** @param {Function} fn @param {unknown} [thisArg] @param {...unknown} args */
  runInAsyncScope(fn, thisArg, ...args) {
    const outerFrame = swapFrame(this.#frame);
    scope.enter(this.#record);
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      scope.leave(this.#record);
      swapFrame(outerFrame);
    }
  }

  emitDestroy() {
    scope.hooks?.destroy(this.#record);
    return this;
  }

  asyncId() {
    return this.#record.id;
  }

  triggerAsyncId() {
    return this.#record.trigger;
  }

  /** @param {Function} fn @param {unknown} [thisArg] @returns {Function} */
  bind(fn, thisArg) {
    checkFunction(fn, 'fn');
    const resource = this;
    /** @this {unknown} @param {...unknown} args */
    function bound(...args) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /** @param {Function} fn @param {string} [type] @param {unknown} [thisArg] @returns {Function} */
  static bind(fn, type, thisArg) {
    checkFunction(fn, 'fn');
    return new AsyncResource(type || fn.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }
}

class RunScope {
  /** @type {(() => void) | undefined} */
  #restore;

  /** @param {AsyncLocalStorage} storage @param {unknown} store */
  constructor(storage, store) {
    const outer = storage.getStore();
    this.#restore = () => storage.enterWith(outer);
    storage.enterWith(store);
  }

  dispose() {
    this.#restore?.();
    this.#restore = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options = {}) {
    checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  get name() {
    return this.#name;
  }

  /** @param {Function} fn @returns {Function} */
  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  /** @returns {Function} */
  static snapshot() {
    return AsyncResource.bind((/** @type {Function} */ fn, /** @type {unknown[]} */ ...args) => fn(...args));
  }

  getStore() {
    const frame = currentFrame();
    return frame?.has(this) ? frame.get(this) : this.#defaultValue;
  }

  /** @param {unknown} store */
  enterWith(store) {
    swapFrame(new Map(currentFrame()).set(this, store));
  }

  /** Forgets the store, for the running code and for whatever shares its frame. */
  disable() {
    currentFrame()?.delete(this);
  }

  /** @param {unknown} store @param {Function} fn @param {...unknown} args */
  run(store, fn, ...args) {
    const outer = this.getStore();
    if (Object.is(outer, store)) return Reflect.apply(fn, null, args);
    this.enterWith(store);
    try {
      return Reflect.apply(fn, null, args);
    } finally {
      // Not the outer frame itself: what `fn` did to other storages stays.
      this.enterWith(outer);
    }
  }

  /** Enters `store` until the result is disposed of. @param {unknown} store */
  withScope(store) {
    return new RunScope(this, store);
  }

  /** @param {Function} fn @param {...unknown} args */
  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }
}

module.exports = { AsyncLocalStorage, AsyncResource, executionAsyncId: () => scope.id() };
lazy.functions(module.exports, 'internal/async-hooks/resources', [
  'createHook',
  'executionAsyncResource',
  'triggerAsyncId',
]);
