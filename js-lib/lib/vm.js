const binding = internalBinding('vm');
const { notBuilt } = internalBinding('errors');
const { checkArray, checkInt32, checkObject, checkString, checkUint32 } = internalBinding('validate');
const { DONT_CONTEXTIFY, createContext, isContext, realmOf } = require('internal/vm/context');

/** @typedef {string | Record<string, any>} Options a file name stands for `{ filename }` */

/**
 * @param {Options} options
 * @returns {Record<string, any>}
 */
function toOptions(options = {}) {
  return typeof options === 'string' ? { filename: options } : checkObject(options, 'options');
}

/**
 * @param {string} code
 * @param {Options} options
 * @param {string} defaultName
 * @returns {SourceText}
 */
function toSource(code, options, defaultName) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0 } = toOptions(options);
  return {
    code,
    filename: checkString(filename, 'options.filename'),
    lineOffset: checkInt32(lineOffset, 'options.lineOffset'),
    columnOffset: checkInt32(columnOffset, 'options.columnOffset'),
  };
}

/** Boa binds compiled code to one realm, so a script keeps its text and is compiled for each run. */
class Script {
  #source;

  /**
   * @param {string} code
   * @param {Options} [options]
   */
  constructor(code, options) {
    this.#source = toSource(`${code}`, options, 'evalmachine.<anonymous>');
    binding.checkSyntax(this.#source);
    // As Node says of a cache that another version wrote.
    if (toOptions(options).cachedData !== undefined) this.cachedDataRejected = true;
  }

  /**
   * @param {object | undefined} realm
   * @param {Options} options
   */
  #run(realm, options) {
    const { timeout } = toOptions(options);
    return binding.run(
      this.#source,
      realm,
      timeout === undefined ? undefined : checkUint32(timeout, 'options.timeout', 1),
    );
  }

  /** @param {Options} [options] */
  runInThisContext(options) {
    return this.#run(undefined, options);
  }

  /**
   * @param {object} contextifiedObject
   * @param {Options} [options]
   */
  runInContext(contextifiedObject, options) {
    return this.#run(realmOf(contextifiedObject, 'contextifiedObject'), options);
  }

  /**
   * @param {object} [contextObject]
   * @param {Options} [options]
   */
  runInNewContext(contextObject, options) {
    const { contextCodeGeneration: codeGeneration, microtaskMode } = toOptions(options);
    return this.runInContext(createContext(contextObject, { codeGeneration, microtaskMode }), options);
  }
}

/**
 * @param {string} code
 * @param {string[]} [params]
 * @param {Record<string, any>} [options]
 */
function compileFunction(code, params = [], options = {}) {
  checkString(code, 'code');
  const names = Array.from(checkArray(params, 'params'), (name, index) => checkString(name, `params[${index}]`));
  const { parsingContext, contextExtensions = [] } = checkObject(options, 'options');
  if (checkArray(contextExtensions, 'options.contextExtensions').length > 0)
    throw notBuilt('The contextExtensions of vm.compileFunction');
  const realm = parsingContext === undefined ? undefined : realmOf(parsingContext, 'options.parsingContext');
  return binding.compileFunction(toSource(code, options, ''), names, realm);
}

/**
 * @param {string} code
 * @param {Options} [options]
 */
function createScript(code, options) {
  return new Script(code, options);
}

/**
 * @param {string} code
 * @param {Options} [options]
 */
function runInThisContext(code, options) {
  return new Script(code, options).runInThisContext(options);
}

/**
 * @param {string} code
 * @param {object} contextifiedObject
 * @param {Options} [options]
 */
function runInContext(code, contextifiedObject, options) {
  return new Script(code, options).runInContext(contextifiedObject, options);
}

/**
 * @param {string} code
 * @param {object} [contextObject]
 * @param {Options} [options]
 */
function runInNewContext(code, contextObject, options) {
  return new Script(code, options).runInNewContext(contextObject, options);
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
  constants: Object.freeze({
    __proto__: null,
    USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
    DONT_CONTEXTIFY,
  }),
};
