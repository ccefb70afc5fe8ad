// What minode adds to the project's own `vi`: the methods that name modules, and those that wait on real timers.

const { clearInterval, clearTimeout, setInterval, setTimeout } = internalBinding('timers');
const { isThenable } = require('internal/test/layers/declaring');
const { namespaceOf } = require('internal/test/layers/modules/link');

const BUILT_IN_PROTOTYPES = [Object.prototype, Function.prototype];

/** The names of an object's members, with those that it inherits from a class. @param {object | null} object @returns {string[]} */
function memberNames(object) {
  if (object === null || BUILT_IN_PROTOTYPES.includes(object)) return [];
  const fixed = typeof object === 'function' ? ['length', 'name', 'prototype', 'arguments', 'caller'] : ['constructor'];
  const own = Object.getOwnPropertyNames(object).filter((name) => !fixed.includes(name));
  return [...own, ...memberNames(Object.getPrototypeOf(object))];
}

/**
 * A copy of a value in which every function is a spy, which does nothing unless `callsThrough`.
 * @param {Vi} vi @param {unknown} original @param {boolean} callsThrough
 */
function automock(vi, original, callsThrough) {
  /** @type {Map<unknown, unknown>} */
  const copies = new Map();
  /** @param {object} source @param {object} target */
  function fill(source, target) {
    for (const name of new Set(memberNames(source))) {
      if (typeof target === 'function' && name in target) continue;
      // Members are copied when they are read, since a getter may be costly, or may not work on a prototype.
      const set = (/** @type {unknown} */ value) => void Object.defineProperty(target, name, { value, writable: true });
      const get = () => {
        set(copy(Reflect.get(source, name)));
        return Reflect.get(target, name);
      };
      const isComputed = Object.hasOwn(source, 'constructor') && Object.getOwnPropertyDescriptor(source, name)?.get;
      const enumerable = Object.prototype.propertyIsEnumerable.call(source, name);
      if (!isComputed) Object.defineProperty(target, name, { get, set, enumerable, configurable: true });
    }
  }
  /** @param {unknown} value @returns {unknown} */
  function copy(value) {
    if (copies.has(value)) return copies.get(value);
    if (Array.isArray(value)) return callsThrough ? value : [];
    const isCopied = typeof value === 'function' || /Object]|Module]/.test(Object.prototype.toString.call(value));
    if (!isCopied) return value;
    const result = typeof value !== 'function' ? {} : callsThrough ? vi.fn(value) : vi.fn();
    copies.set(value, result);
    fill(/** @type {object} */ (value), result);
    if (typeof value === 'function' && value.prototype && !callsThrough) fill(value.prototype, /** @type {Function} */ (result).prototype);
    return result;
  }
  return copy(original);
}

/** What a mock's factory gave, as a module. Reading what it left out is a fault. @param {unknown} made @param {string} name */
function asModule(made, name) {
  if (typeof made !== 'object' || made === null || Array.isArray(made)) {
    throw new TypeError(`The factory of vi.mock('${name}') must return an object. Give a default export the key 'default'.`);
  }
  return new Proxy(made, {
    get(target, key) {
      if (key === '__esModule') return true;
      if (key in target || typeof key === 'symbol' || key === 'then') return Reflect.get(target, key);
      throw new Error(`No "${key}" export is defined on the "${name}" mock. Return it from the factory of vi.mock.`);
    },
  });
}

/** The methods that name modules relative to `file`. @param {Vi} vi @param {ModuleRegistry} registry @param {string} root @param {string} file */
function moduleMethods(vi, registry, root, file) {
  const identify = (/** @type {string} */ name) => registry.resolver.identify(name, file, 'import');

  /** @param {string} name */
  async function importActual(name) {
    const exports = await registry.importActual(name, file);
    // A factory spreads this, which copies only what can be listed.
    return namespaceOf(exports) === exports ? exports : { ...Object(exports), default: exports };
  }

  /** @param {string} name */
  async function importMock(name, { spy = false } = {}) {
    const manual = !spy && registry.manualMock(name, identify(name), [root]);
    if (manual) return registry.importActual(manual, file, [identify(name)]);
    return Object.defineProperty(automock(vi, await importActual(name), spy), '__esModule', { value: true });
  }

  /** @param {string} name */
  const unmock = (name) => registry.setMock(identify(name), undefined);

  /** @param {string} name @param {((importOriginal: () => Promise<unknown>) => unknown) | { spy?: boolean }} [factory] */
  function mock(name, factory) {
    const make = async () => (typeof factory === 'function' ? asModule(await factory(() => importActual(name)), name) : importMock(name, factory));
    registry.setMock(identify(name), make);
    return { [Symbol.dispose]: () => unmock(name) };
  }

  return {
    mock,
    doMock: mock,
    unmock,
    doUnmock: unmock,
    importActual,
    importMock,
    mockObject: (/** @type {unknown} */ value, { spy = false } = {}) => automock(vi, value, spy),
    resetModules() {
      registry.reset({ keepsMocks: true });
      return this;
    },
    async dynamicImportSettled() {
      do {
        await Promise.allSettled(registry.pending);
        await new Promise((resolve) => setTimeout(resolve, 0));
      } while (registry.pending.size > 0);
    },
  };
}

/**
 * Calls `check` until it gives a result that `accepts`. Fake timers move on by the interval each time.
 * @param {Vi} vi @param {() => unknown} check @param {number | { timeout?: number, interval?: number }} options
 * @param {boolean} isUntil Whether a falsy result means "not yet", and an error is final.
 */
function poll(vi, check, options, isUntil) {
  const { timeout = 1000, interval = 50 } = typeof options === 'number' ? { timeout: options } : options;
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @type {unknown} */
  let lastError = new Error(`Timed out in ${isUntil ? 'waitUntil' : 'waitFor'}!`);
  let isChecking = false;
  /** @param {(value: unknown) => void} settle @param {unknown} value */
  const end = (settle, value) => {
    clearInterval(repeating);
    clearTimeout(deadline);
    settle(value);
  };
  /** @param {unknown} result */
  const onResult = (result) => {
    isChecking = false;
    if (result || !isUntil) end(resolve, result);
  };
  /** @param {unknown} error */
  const onError = (error) => {
    isChecking = false;
    lastError = error;
    if (isUntil) end(reject, error);
  };
  const attempt = () => {
    if (vi.isFakeTimers()) vi.advanceTimersByTime(interval);
    if (isChecking) return;
    isChecking = true;
    try {
      const result = check();
      if (isThenable(result)) result.then(onResult, onError);
      else onResult(result);
    } catch (error) {
      onError(error);
    }
  };
  const deadline = setTimeout(() => end(reject, lastError), timeout);
  const repeating = setInterval(attempt, interval);
  attempt();
  return promise;
}

/** The project's own forms of these wait on the global timers when vitest has not started them, and those may be fake. @param {Vi} vi */
const waitingMethods = (vi) => ({
  waitFor: (/** @type {() => unknown} */ check, options = {}) => poll(vi, check, options, false),
  waitUntil: (/** @type {() => unknown} */ check, options = {}) => poll(vi, check, options, true),
});

module.exports = { moduleMethods, waitingMethods };
