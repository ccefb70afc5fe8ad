const binding = internalBinding('vm');
const { invalidArgType, notBuilt } = internalBinding('errors');
const { checkArray, checkBoolean, checkInt32, checkString, checkUint32 } = internalBinding('validate');
const { DONT_CONTEXTIFY, checkCodeGeneration, checkOptions, createContext, isContext, realmOf } = require('internal/vm/context');

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');

/** @typedef {Record<string, unknown>} Options */

/** A file name stands for `{ filename }`. @param {unknown} options @returns {Options} */
function toOptions(options = {}) {
  return typeof options === 'string' ? { filename: options } : checkOptions(options, 'options');
}

/** @param {string} code @param {Options} options @param {string} defaultName @returns {SourceText} */
function toSource(code, options, defaultName) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, produceCachedData = false } = options;
  const { cachedData, importModuleDynamically: loader } = options;
  const source = {
    code,
    filename: checkString(filename, 'options.filename'),
    lineOffset: checkInt32(lineOffset, 'options.lineOffset'),
    columnOffset: checkInt32(columnOffset, 'options.columnOffset'),
  };
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw invalidArgType('options.cachedData', ['Buffer', 'TypedArray', 'DataView'], cachedData);
  }
  checkBoolean(produceCachedData, 'options.produceCachedData');
  if (loader !== undefined && loader !== USE_MAIN_CONTEXT_DEFAULT_LOADER && typeof loader !== 'function') {
    throw invalidArgType('options.importModuleDynamically', 'function', loader);
  }
  return source;
}

/** Boa cannot save compiled code, so a cache only tells which text it is for: as in V8, by its length. @param {string} code */
const cacheOf = (code) => Buffer.from(`minode code cache for ${code.length} units`.padEnd(64));

/** What a script or function says of its cache. @param {string} code @param {Options} options */
function cacheReport(code, { cachedData, produceCachedData }) {
  if (ArrayBuffer.isView(cachedData)) {
    const bytes = new Uint8Array(cachedData.buffer, cachedData.byteOffset, cachedData.byteLength);
    return { cachedDataRejected: !cacheOf(code).equals(bytes) };
  }
  return produceCachedData ? { cachedData: cacheOf(code), cachedDataProduced: true } : {};
}

/** Boa binds compiled code to one realm, so a script keeps its text and is compiled for each run. */
class Script {
  #source;

  /** @param {unknown} code @param {unknown} [options] */
  constructor(code, options) {
    const text = `${code}`;
    const given = toOptions(options);
    this.#source = toSource(text, given, 'evalmachine.<anonymous>');
    binding.checkSyntax(this.#source);
    Object.assign(this, cacheReport(text, given));
  }

  /** @param {object | undefined} realm @param {unknown} options */
  #run(realm, options = {}) {
    const { timeout, displayErrors = true, breakOnSigint = false } = checkOptions(options, 'options');
    const limit = timeout === undefined ? undefined : checkUint32(timeout, 'options.timeout', 1);
    checkBoolean(displayErrors, 'options.displayErrors');
    checkBoolean(breakOnSigint, 'options.breakOnSigint');
    return binding.run(this.#source, realm, limit);
  }

  /** @param {unknown} [options] */
  runInThisContext(options) {
    return this.#run(undefined, options);
  }

  /** @param {unknown} contextifiedObject @param {unknown} [options] */
  runInContext(contextifiedObject, options) {
    return this.#run(realmOf(contextifiedObject, 'contextifiedObject'), options);
  }

  /** @param {object} [contextObject] @param {unknown} [options] */
  runInNewContext(contextObject, options) {
    return this.runInContext(newContext(contextObject, options), options);
  }

  createCachedData() {
    return cacheOf(this.#source.code);
  }
}

/** @param {object | undefined} contextObject @param {unknown} options */
function newContext(contextObject, options = {}) {
  const { contextName: name, contextOrigin: origin, ...rest } = checkOptions(options, 'options');
  if (name !== undefined) checkString(name, 'options.contextName');
  if (origin !== undefined) checkString(origin, 'options.contextOrigin');
  checkCodeGeneration(rest.contextCodeGeneration, 'options.contextCodeGeneration');
  return createContext(contextObject, { codeGeneration: rest.contextCodeGeneration, microtaskMode: rest.microtaskMode });
}

/** @param {string} code @param {unknown} [params] @param {unknown} [options] */
function compileFunction(code, params = [], options = {}) {
  checkString(code, 'code');
  const names = Array.from(checkArray(params, 'params'), (name, index) => checkString(name, `params[${index}]`));
  const given = checkOptions(options, 'options');
  const source = toSource(code, given, '');
  const { parsingContext, contextExtensions = [] } = given;
  const realm = parsingContext === undefined ? undefined : realmOf(parsingContext, 'options.parsingContext', 'Context');
  const extensions = checkArray(contextExtensions, 'options.contextExtensions');
  extensions.forEach((extension, index) => checkOptions(extension, `options.contextExtensions[${index}]`));
  if (extensions.length > 0) throw notBuilt('The contextExtensions of vm.compileFunction');
  return Object.assign(binding.compileFunction(source, names, realm), cacheReport(code, given));
}

/** @param {unknown} code @param {unknown} [options] */
function createScript(code, options) {
  return new Script(code, options);
}

/** @param {unknown} code @param {unknown} [options] */
function runInThisContext(code, options) {
  return new Script(code, options).runInThisContext(toOptions(options));
}

/** @param {unknown} code @param {unknown} contextifiedObject @param {unknown} [options] */
function runInContext(code, contextifiedObject, options) {
  realmOf(contextifiedObject, 'contextifiedObject');
  return new Script(code, options).runInContext(contextifiedObject, toOptions(options));
}

/** @param {unknown} code @param {object} [contextObject] @param {unknown} [options] */
function runInNewContext(code, contextObject, options) {
  return runInContext(code, newContext(contextObject, toOptions(options)), options);
}

function measureMemory() {
  throw notBuilt('vm.measureMemory');
}

module.exports = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants: Object.freeze({
    __proto__: null,
    USE_MAIN_CONTEXT_DEFAULT_LOADER,
    DONT_CONTEXTIFY,
  }),
};
