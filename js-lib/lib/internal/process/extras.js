// The rarely used parts of `process`.

const native = internalBinding('process');
const { errnoMessage, errnoName, errnoTable, invalidArgType, invalidArgValue, notBuilt } = internalBinding('errors');
const { checkArray, checkFunction, checkObject, checkString } = internalBinding('validate');

/** What `process.binding` can give. @type {Record<string, () => object>} */
const legacyBindings = {
  constants: () => ({
    os: require('os').constants,
    fs: require('fs').constants,
    crypto: require('internal/crypto/constants').constants,
    zlib: internalBinding('zlib').constants,
  }),
  http_parser: () => ({ ...require('internal/http/standalone-parser') }),
  util: () => ({ ...require('util').types }),
  uv: () => ({
    errname: errnoName,
    ...Object.fromEntries(errnoTable().map(([errno, name]) => [`UV_${name}`, errno])),
    getErrorMap: () => new Map(errnoTable().map(([errno, ...description]) => [errno, description])),
    getErrorMessage: errnoMessage,
  }),
};

/** @param {string} name */
function binding(name) {
  if (!Object.hasOwn(legacyBindings, name)) throw notBuilt(`process.binding('${name}')`);
  return legacyBindings[name]();
}

/** @param {unknown} text */
const isCString = (text) => typeof text === 'string' && !text.includes('\0');

/** @param {string} execPath @param {string[]} [args] @param {object} [env] */
function execve(execPath, args = [], env = process.env) {
  native.refuseInWorker('Calling process.execve');
  checkString(execPath, 'execPath');
  const bad = checkArray(args, 'args').findIndex((arg) => !isCString(arg));
  if (bad >= 0) throw invalidArgValue(`args[${bad}]`, args[bad], 'must be a string without null bytes');
  const variables = Object.entries(checkObject(env, 'env'));
  if (!variables.flat().every(isCString)) {
    throw invalidArgValue('env', env, 'must be an object with string keys and values without null bytes');
  }
  native.execve(execPath, args, variables);
}

function openStdin() {
  return process.stdin.resume();
}

/** @param {'ref' | 'unref'} name @returns {(target?: Record<PropertyKey, unknown>) => void} */
const forward = (name) => (target) => {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === 'function') method.call(target);
};

/** @param {boolean} enabled */
function setSourceMapsEnabled(enabled) {
  require('module').setSourceMapsSupport(enabled, { nodeModules: true, generatedCode: true });
}

/** @type {Set<{event: string, target: WeakRef<object>, listener: Function}>} */
const finalizers = new Set();

/** @param {'exit' | 'beforeExit'} event @returns {(target: object, callback: Function) => void} */
const registerFor = (event) => (object, callback) => {
  if (Object(object) !== object) throw invalidArgType('obj', 'Object', object);
  checkFunction(callback, 'fn');
  addFinalizer(event, new WeakRef(object), callback);
};

/**
 * Apart from its caller, so that the listener does not keep the object alive.
 * @param {string} event @param {WeakRef<object>} target @param {Function} callback
 */
function addFinalizer(event, target, callback) {
  const finalizer = {
    event,
    target,
    listener() {
      finalizers.delete(finalizer);
      if (target.deref()) callback(target.deref(), event);
    },
  };
  finalizers.add(finalizer);
  process.once(event, finalizer.listener);
}

const finalization = {
  register: registerFor('exit'),
  registerBeforeExit: registerFor('beforeExit'),
  /** @param {object} object */
  unregister(object) {
    for (const finalizer of finalizers) {
      if (finalizer.target.deref() !== object) continue;
      finalizers.delete(finalizer);
      process.off(finalizer.event, finalizer.listener);
    }
  },
};

/** A set that cannot be changed. It knows a flag with underscores, without its dashes, or with a value. */
class NodeEnvironmentFlagsSet extends Set {
  /** @param {string[]} flags */
  constructor(flags) {
    super();
    for (const flag of flags) super.add(flag);
    Object.freeze(this);
  }

  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-').replace(/=.*/s, '');
    const spellings = name.startsWith('-') ? [name] : [`--${name}`, `-${name}`];
    return spellings.some((each) => super.has(each));
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

module.exports = {
  allowedNodeEnvironmentFlags: new NodeEnvironmentFlagsSet(native.environmentFlags()),
  binding,
  execve,
  finalization,
  openStdin,
  ref: forward('ref'),
  setSourceMapsEnabled,
  unref: forward('unref'),
};
