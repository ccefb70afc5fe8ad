// Contexts: a realm whose global object shows, and writes to, an object of the program's.

const binding = internalBinding('vm');
const { invalidArgType, notBuilt } = internalBinding('errors');
const { checkBoolean, checkObject, checkOneOf, checkString } = internalBinding('validate');

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/** @typedef {Record<PropertyKey, unknown>} Bag */

/** @type {WeakMap<object, object>} */
const realms = new WeakMap();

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
    set: (target, key, value) => !isFixed(target, key) && Reflect.set(sandbox, key, value),
    deleteProperty: (target, key) => Reflect.deleteProperty(target, key) && Reflect.deleteProperty(sandbox, key),
    defineProperty(target, key, property) {
      if (!property.configurable && !Reflect.defineProperty(target, key, property)) return false;
      return Reflect.defineProperty(sandbox, key, { ...property, configurable: true });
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
  checkBoolean(strings, `${name}.strings`);
  checkBoolean(wasm, `${name}.wasm`);
  if (!strings) throw notBuilt('Refusing code generation in a vm context');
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
  checkCodeGeneration(codeGeneration, 'options.codeGeneration');
  checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  if (microtaskMode !== undefined) throw notBuilt('The microtaskMode of a vm context');

  const target = {};
  // The traps come last, so that the built-ins are defined on the target.
  const traps = {};
  const global = sandbox === DONT_CONTEXTIFY ? target : new Proxy(target, traps);
  const context = /** @type {Bag} */ (sandbox === DONT_CONTEXTIFY ? target : sandbox);
  realms.set(context, binding.createRealm(global, target));
  Object.assign(traps, trapsFor(context));
  return context;
}

/** @param {unknown} context @param {string} name @param {string} expected how the error names a context */
function realmOf(context, name, expected = 'vm.Context') {
  const realm = isContext(context) && realms.get(/** @type {object} */ (context));
  if (!realm) throw invalidArgType(name, expected, context);
  return realm;
}

module.exports = { DONT_CONTEXTIFY, checkCodeGeneration, checkOptions, createContext, isContext, realmOf };
