// Spies and replacements for functions, methods and accessors.

const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkFunction, checkInteger, checkObject } = internalBinding('validate');

/** The `mock` property of a mocked function. */
class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** @type {Map<number, Function>} */
  #once = new Map();
  #original;
  #implementation;
  #remaining;
  #uninstall;

  /**
   * @param {Function} original @param {Function} implementation @param {{ times?: number }} options
   * @param {() => void} [uninstall]
   */
  constructor(original, implementation, options, uninstall) {
    const { times = Infinity } = checkObject(options, 'options');
    this.#original = original;
    this.#implementation = implementation;
    this.#remaining = times === Infinity ? times : checkInteger(times, 'options.times', 1);
    this.#uninstall = uninstall;
  }

  get calls() {
    return [...this.#calls];
  }

  callCount() {
    return this.#calls.length;
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    this.#implementation = checkFunction(implementation, 'implementation');
  }

  /** @param {Function} implementation @param {number} [onCall] */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    this.#once.set(checkInteger(onCall, 'onCall', this.#calls.length), checkFunction(implementation, 'implementation'));
  }

  resetCalls() {
    this.#calls = [];
  }

  restore() {
    this.#implementation = this.#original;
    this.#uninstall?.();
  }

  /** @param {unknown} thisArg @param {unknown[]} args @param {Function} [newTarget] */
  #record(thisArg, args, newTarget) {
    const fn = this.#once.get(this.#calls.length) ?? this.#implementation;
    this.#once.delete(this.#calls.length);
    if (--this.#remaining === 0) this.restore();
    const target = newTarget && this.#original;
    /** @type {Record<'arguments' | 'error' | 'result' | 'stack' | 'target' | 'this', unknown>} */
    const call = { arguments: args, error: undefined, result: undefined, stack: new Error(), target, this: thisArg };
    try {
      const result = newTarget ? Reflect.construct(fn, args, newTarget) : Reflect.apply(fn, thisArg, args);
      if (newTarget) call.this = result;
      return (call.result = result);
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls.push(call);
    }
  }

  /** The function that stands in for the original. @param {MockFunctionContext} mock */
  static standIn(mock) {
    return new Proxy(mock.#original, {
      apply: (_, thisArg, args) => mock.#record(thisArg, args),
      construct: (_, args, newTarget) => mock.#record(undefined, args, newTarget),
      get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
    });
  }
}

/** @param {object | null} object @param {PropertyKey} name @returns {PropertyDescriptor | undefined} */
function findProperty(object, name) {
  if (object === null) return undefined;
  return Object.getOwnPropertyDescriptor(object, name) ?? findProperty(Object.getPrototypeOf(object), name);
}

/**
 * Splits trailing `[implementation][, options]` arguments.
 * @param {unknown[]} args
 * @returns {[Function | undefined, { times?: number, getter?: boolean, setter?: boolean }]}
 */
function implementationAndOptions([first, second = {}]) {
  if (typeof first === 'object' && first !== null) return [undefined, first];
  return [first === undefined ? first : checkFunction(first, 'implementation'), checkObject(second, 'options')];
}

class MockTracker {
  /** @type {MockFunctionContext[]} */
  #mocks = [];
  /** @type {InstanceType<typeof import('internal/test/mock-timers').MockTimers> | undefined} */
  #timers;

  /** @param {MockFunctionContext} mock */
  #track(mock) {
    this.#mocks.push(mock);
    return MockFunctionContext.standIn(mock);
  }

  /** @param {unknown[]} args `[original[, implementation]][, options]` */
  fn(...args) {
    const hasOriginal = typeof args[0] !== 'object' || args[0] === null;
    const original = checkFunction((hasOriginal ? args.shift() : undefined) ?? function () {}, 'original');
    const [implementation = original, options] = implementationAndOptions(args);
    return this.#track(new MockFunctionContext(original, implementation, options));
  }

  /**
   * @param {Record<PropertyKey, unknown>} object @param {PropertyKey} name
   * @param {unknown[]} args `[implementation][, options]`
   */
  method(object, name, ...args) {
    if (Object(object) !== object) throw invalidArgType('object', 'object', object);
    const [implementation, options] = implementationAndOptions(args);
    const slot = options.getter ? 'get' : options.setter ? 'set' : 'value';
    const found = findProperty(object, name);
    // A module's exports may be accessors that load on first use, where Node has plain functions.
    /** @type {PropertyDescriptor} */
    const property =
      slot === 'value' && found?.get
        ? { value: object[name], writable: true, enumerable: found.enumerable, configurable: true }
        : (found ?? {});
    const original = property[slot];
    if (typeof original !== 'function') throw invalidArgValue('methodName', original, 'must be a method');
    const uninstall = () => Object.defineProperty(object, name, property);
    const standIn = this.#track(new MockFunctionContext(original, implementation ?? original, options, uninstall));
    Object.defineProperty(object, name, { ...property, [slot]: standIn });
    return standIn;
  }

  /** @type {(object: Record<PropertyKey, unknown>, name: PropertyKey, ...args: unknown[]) => Function} */
  getter(object, name, ...args) {
    const [implementation, options] = implementationAndOptions(args);
    return this.method(object, name, implementation, { ...options, getter: true });
  }

  /** @type {(object: Record<PropertyKey, unknown>, name: PropertyKey, ...args: unknown[]) => Function} */
  setter(object, name, ...args) {
    const [implementation, options] = implementationAndOptions(args);
    return this.method(object, name, implementation, { ...options, setter: true });
  }

  get timers() {
    return (this.#timers ??= new (require('internal/test/mock-timers').MockTimers)());
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker };
