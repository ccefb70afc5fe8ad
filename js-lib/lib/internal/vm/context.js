// Contexts: a realm whose global object shows, and writes to, an object of the program's.

const binding = internalBinding('vm');
const { invalidArgType } = internalBinding('errors');
const { checkBoolean, checkObject, checkOneOf, checkString } = internalBinding('validate');

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/** @typedef {Record<PropertyKey, unknown>} Bag */

/** @type {WeakMap<object, object>} */
const realms = new WeakMap();
let contextCount = 0;
const collected = new FinalizationRegistry(() => contextCount--);
/** The engine declares a `var` by defining it, and that must not fix it on the program's object. */
const isVariable = (/** @type {PropertyDescriptor} */ property) => property.writable && property.enumerable && property.configurable === false;

/**
 * The proxy's target holds the built-ins, and a twin of each property that cannot be deleted, as a proxy must.
 * @param {Bag} sandbox
 * @returns {ProxyHandler<Bag>}
 */
function trapsFor(sandbox) {
  const inSandbox = (/** @type {object} */ target, /** @type {PropertyKey} */ key) => {
    return Object.hasOwn(sandbox, key) || (key in sandbox && !(key in target));
  };
  const isFixed = (/** @type {object} */ target, /** @type {PropertyKey} */ key) => {
    return Reflect.getOwnPropertyDescriptor(target, key)?.writable === false;
  };
  return {
    has: (target, key) => key in sandbox || key in target,
    get(target, key, global) {
      const value = inSandbox(target, key) && !isFixed(target, key) ? sandbox[key] : target[key];
      return value === sandbox && !isFixed(target, key) ? global : value;
    },
    set(target, key, value) {
      const isReadOnly = Reflect.getOwnPropertyDescriptor(sandbox, key)?.writable === false;
      return !isReadOnly && !isFixed(target, key) && Reflect.set(sandbox, key, value);
    },
    deleteProperty: (target, key) => Reflect.deleteProperty(target, key) && Reflect.deleteProperty(sandbox, key),
    defineProperty(target, key, property) {
      if (property.configurable === false && !Reflect.defineProperty(target, key, property)) return false;
      const isFixedOutside = Reflect.getOwnPropertyDescriptor(sandbox, key)?.configurable === false;
      // A refusal is thrown from here, so that its message does not speak of a proxy.
      Object.defineProperty(sandbox, key, isVariable(property) && !isFixedOutside ? { ...property, configurable: true } : property);
      return true;
    },
    getOwnPropertyDescriptor(target, key) {
      const twin = Reflect.getOwnPropertyDescriptor(target, key);
      const own = Reflect.getOwnPropertyDescriptor(sandbox, key);
      if (!own) return twin;
      if (!own.configurable && Reflect.defineProperty(target, key, own)) return own;
      if (twin?.configurable !== false) return { ...own, configurable: true };
      return twin.writable ? { ...twin, value: sandbox[key] } : twin;
    },
    ownKeys: (target) => [...new Set([...Reflect.ownKeys(sandbox), ...Reflect.ownKeys(target)])],
  };
}

/** @param {unknown} options @param {string} name */
const checkOptions = (options, name) => /** @type {Bag} */ (checkObject(options, name));

/** @param {unknown} permits @param {string} name */
function checkCodeGeneration(permits = {}, name) {
  const { strings = true, wasm = true } = checkOptions(permits, name);
  return { strings: checkBoolean(strings, `${name}.strings`), wasm: checkBoolean(wasm, `${name}.wasm`) };
}

/** V8's own `console`, which every context has, prints only to a debugger. */
function silentConsole() {
  const names = 'debug error info log warn dir dirxml table trace group groupCollapsed groupEnd clear count countReset assert';
  return Object.fromEntries(`${names} profile profileEnd time timeLog timeEnd timeStamp`.split(' ').map((name) => [name, () => {}]));
}

/** Contexts share the program's `WebAssembly`. @param {boolean} compiles */
function webAssembly(compiles) {
  const { WebAssembly, newError } = require('internal/wasm/namespace');
  if (compiles) return WebAssembly;
  const refusal = (/** @type {string} */ name) => newError('CompileError', `WebAssembly.${name}(): Wasm code generation disallowed by embedder`);
  const refusing = ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming'].map((name) => [name, () => Promise.reject(refusal(name))]);
  const copy = Object.create(Object.prototype, Object.getOwnPropertyDescriptors(WebAssembly));
  return Object.assign(copy, Object.fromEntries(refusing), {
    Module: function Module() {
      throw refusal('Module');
    },
  });
}

/** Defines a global that is made when it is first read. @param {object} target @param {string} name @param {() => unknown} make */
function defineLazily(target, name, make) {
  /** @type {{ value: unknown } | undefined} */
  let held;
  Object.defineProperty(target, name, {
    configurable: true,
    get: () => (held ??= { value: make() }).value,
    set(value) {
      held = { value };
    },
  });
}

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw invalidArgType('object', 'Object', object);
  return realms.has(object);
}

/** @param {unknown} [sandbox] @param {unknown} [options] */
function createContext(sandbox = {}, options = {}) {
  if (sandbox !== DONT_CONTEXTIFY && isContext(sandbox)) return sandbox;
  const { name = '', origin = '', codeGeneration, microtaskMode } = checkOptions(options, 'options');
  checkString(name, 'options.name');
  checkString(origin, 'options.origin');
  const permits = checkCodeGeneration(codeGeneration, 'options.codeGeneration');
  checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  require('internal/vm/source').checkLoader(checkOptions(options, 'options'));

  const target = {};
  // The traps come last, so that the built-ins are defined on the target.
  const traps = {};
  const global = sandbox === DONT_CONTEXTIFY ? target : new Proxy(target, traps);
  const context = /** @type {Bag} */ (sandbox === DONT_CONTEXTIFY ? target : sandbox);
  realms.set(context, binding.createRealm(global, target, permits.strings, microtaskMode !== undefined));
  contextCount++;
  collected.register(context, undefined);
  defineLazily(target, 'console', silentConsole);
  defineLazily(target, 'WebAssembly', () => webAssembly(permits.wasm));
  Object.assign(traps, trapsFor(context));
  return context;
}

/** @param {unknown} context @param {string} name @param {string} expected how the error names a context */
function realmOf(context, name, expected = 'vm.Context') {
  const realm = (expected === 'Context' ? Object(context) === context : isContext(context)) && realms.get(/** @type {object} */ (context));
  if (!realm) throw invalidArgType(name, expected, context);
  return realm;
}

module.exports = { DONT_CONTEXTIFY, checkCodeGeneration, checkOptions, countContexts: () => contextCount, createContext, isContext, realmOf };
