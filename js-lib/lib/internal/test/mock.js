// Spies and replacements for functions, methods and accessors.

const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInteger, checkObject } = internalBinding('validate');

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

/** The `mock` property of what `mock.property` returns. */
class MockPropertyContext {
  /** @type {{ type: string, value: unknown, stack: Error }[]} */
  #accesses = [];
  /** @type {Map<number, unknown>} */
  #once = new Map();
  #object;
  #name;
  #property;
  #value;

  /**
   * @param {Record<PropertyKey, unknown>} object @param {PropertyKey} name @param {unknown[]} given The value, if any.
   */
  constructor(object, name, given) {
    const property = Object.getOwnPropertyDescriptor(object, name);
    if (property === undefined) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#object = object;
    this.#name = name;
    this.#property = property;
    this.#value = given.length > 0 ? given[0] : object[name];
    Object.defineProperty(object, name, {
      get: () => this.#access('get', this.#value),
      set: this.mockImplementation.bind(this),
    });
  }

  get accesses() {
    return [...this.#accesses];
  }

  accessCount() {
    return this.#accesses.length;
  }

  /** @param {unknown} value */
  mockImplementation(value) {
    if (!this.#property.writable && !this.#property.set)
      throw invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#access('set', value);
  }

  /** @param {unknown} value @param {number} [onAccess] */
  mockImplementationOnce(value, onAccess = this.#accesses.length) {
    this.#once.set(checkInteger(onAccess, 'onAccess', this.#accesses.length), value);
  }

  resetAccesses() {
    this.#accesses = [];
  }

  restore() {
    Object.defineProperty(this.#object, this.#name, this.#property);
  }

  /** @param {string} type @param {unknown} usual */
  #access(type, usual) {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ type, value, stack: new Error() });
    return value;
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

/** @param {unknown} object @param {unknown} name @param {string} label */
function checkTarget(object, name, label) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidArgType(label, ['string', 'symbol'], name);
  if (Object(object) !== object) throw invalidArgType('object', 'object', object);
}

/**
 * The options of `getter` or `setter`.
 * @param {{ getter?: boolean, setter?: boolean }} options @param {'getter' | 'setter'} kind
 */
function asAccessor(options, kind) {
  if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, 'cannot be false');
  return { [kind]: true, ...options };
}

class MockTracker {
  /** @type {{ restore(): void }[]} */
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
    checkTarget(object, name, 'methodName');
    const [implementation, options] = implementationAndOptions(args);
    const getter = checkBoolean(options.getter ?? false, 'options.getter');
    const setter = checkBoolean(options.setter ?? false, 'options.setter');
    if (getter && setter) throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
    const slot = getter ? 'get' : setter ? 'set' : 'value';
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
    return this.method(object, name, implementation, asAccessor(options, 'getter'));
  }

  /** @type {(object: Record<PropertyKey, unknown>, name: PropertyKey, ...args: unknown[]) => Function} */
  setter(object, name, ...args) {
    const [implementation, options] = implementationAndOptions(args);
    return this.method(object, name, implementation, asAccessor(options, 'setter'));
  }

  /** @param {Record<PropertyKey, unknown>} object @param {PropertyKey} name @param {unknown} [value] */
  property(object, name, value) {
    checkTarget(object, name, 'propertyName');
    const mock = new MockPropertyContext(object, name, arguments.length > 2 ? [value] : []);
    this.#mocks.push(mock);
    return new Proxy(object, {
      get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
    });
  }

  /** @param {unknown} specifier @param {Record<string, unknown>} [options] */
  module(specifier, options = {}) {
    const mock = require('internal/test/mock-module').mockModule(specifier, options);
    this.#mocks.push(mock);
    return mock;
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

if (!internalBinding('process').flag('--experimental-test-module-mocks'))
  Reflect.deleteProperty(MockTracker.prototype, 'module');

module.exports = { MockTracker };
