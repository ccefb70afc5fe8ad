// The stores of all AsyncLocalStorage objects are one Map, the frame. A frame is never changed once it is current,
// so the host can carry it to callbacks by reference.

const { currentFrame, swapFrame, runningTask, newTaskId } = internalBinding('async_context');
const { nodeError, notBuilt } = internalBinding('errors');
const { checkFunction, checkObject, checkString } = internalBinding('validate');

/** The resource whose `runInAsyncScope` is on the stack. @type {AsyncResource | undefined} */
let entered;

/** @returns {number} */
function executionAsyncId() {
  return entered === undefined ? runningTask() : entered.asyncId();
}

class AsyncResource {
  #frame = currentFrame();
  #id = newTaskId();
  #triggerId;

  /** @param {string} type @param {number | { triggerAsyncId?: number }} [options] */
  constructor(type, options = {}) {
    checkString(type, 'type');
    const given = typeof options === 'number' ? options : options.triggerAsyncId;
    this.#triggerId = given === undefined ? executionAsyncId() : given;
    if (!Number.isSafeInteger(this.#triggerId) || this.#triggerId < -1) {
      throw nodeError('ERR_INVALID_ASYNC_ID', this.#triggerId);
    }
  }

  /** @param {Function} fn @param {unknown} [thisArg] @param {...unknown} args */
  runInAsyncScope(fn, thisArg, ...args) {
    const outerFrame = swapFrame(this.#frame);
    const outerResource = entered;
    entered = this;
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      entered = outerResource;
      swapFrame(outerFrame);
    }
  }

  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#triggerId;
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

  /** @param {Function} fn @param {...unknown} args */
  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }
}

/** @returns {never} */
function createHook() {
  throw notBuilt('async_hooks.createHook');
}

module.exports = { AsyncLocalStorage, AsyncResource, executionAsyncId, createHook };
