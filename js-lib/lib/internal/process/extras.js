// The rarely used parts of `process`.

const native = internalBinding('process');
const { errnoMessage, errnoName, errnoTable, invalidArgType, invalidArgValue, notBuilt } = internalBinding('errors');
const { checkArray, checkFunction, checkObject, checkString } = internalBinding('validate');

/** What `process.binding` can give. */
const legacyBindings = {
  __proto__: null,
  constants: () => ({ os: require('os').constants, fs: require('fs').constants }),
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
  if (!legacyBindings[name]) throw notBuilt(`process.binding('${name}')`);
  return legacyBindings[name]();
}

/** @param {unknown} text */
const isCString = (text) => typeof text === 'string' && !text.includes('\0');

/**
 * @param {string} execPath
 * @param {string[]} [args]
 * @param {Record<string, string>} [env]
 */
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

/**
 * @param {'ref' | 'unref'} name
 * @returns {(target: any) => void}
 */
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

/**
 * @param {'exit' | 'beforeExit'} event
 * @returns {(target: object, callback: Function) => void}
 */
const registerFor = (event) => (object, callback) => {
  if (Object(object) !== object) throw invalidArgType('obj', 'Object', object);
  checkFunction(callback, 'fn');
  addFinalizer(event, new WeakRef(object), callback);
};

/**
 * Apart from its caller, so that the listener does not keep the object alive.
 * @param {string} event
 * @param {WeakRef<object>} target
 * @param {Function} callback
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

/** Like Node's, it knows a flag with underscores, without its dashes, or with a value. */
class FlagSet extends Set {
  /** @param {unknown} flag */
  has(flag) {
    return typeof flag === 'string' && super.has(flag.replaceAll('_', '-').replace(/^(--)?([^=]*).*/, '--$2'));
  }
}

module.exports = {
  allowedNodeEnvironmentFlags: new FlagSet(native.environmentFlags()),
  binding,
  execve,
  finalization,
  openStdin,
  ref: forward('ref'),
  setSourceMapsEnabled,
  unref: forward('unref'),
};
