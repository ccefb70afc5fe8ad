const binding = internalBinding('vm');
const { checkArray, checkBoolean, checkString } = internalBinding('validate');
const { DONT_CONTEXTIFY, checkCodeGeneration, checkOptions, createContext, isContext, realmOf } = require('internal/vm/context');
const { USE_MAIN_CONTEXT_DEFAULT_LOADER, cacheOf, cacheReport, hasModules, importerFor, toLimits, toSource } = require('internal/vm/source');

/** @typedef {Record<string, unknown>} Options */

/** A file name stands for `{ filename }`. @param {unknown} options @returns {Options} */
function toOptions(options = {}) {
  return typeof options === 'string' ? { filename: options } : checkOptions(options, 'options');
}

/** The errors whose stacks start with the line that threw them. @type {WeakSet<object>} */
const displayed = new WeakSet();

/** @param {unknown} error */
function putLineFirst(error) {
  if (!internalBinding('types').isNativeError(error) || displayed.has(error)) return;
  displayed.add(error);
  const line = binding.lineOfThrow(error);
  if (line !== undefined && typeof error.stack === 'string') Reflect.set(error, 'stack', `${line}\n${error.stack}`);
}

/** The value of the last comment such as `//# sourceURL=…`. @param {string} code @param {string} name */
const magicComment = (code, name) =>
  code.includes(`${name}=`) ? Array.from(code.matchAll(RegExp(`//[#@] ${name}=([^\\s'"\`]+)[ \\t]*$`, 'gm'))).at(-1)?.[1] : undefined;

/** Boa binds compiled code to one realm, so a script keeps its text and is compiled for each run. */
class Script {
  #source;
  #importer;

  /** @param {unknown} code @param {unknown} [options] */
  constructor(code, options) {
    const text = `${code}`;
    const given = toOptions(options);
    this.#source = toSource(text, given, 'evalmachine.<anonymous>');
    binding.checkSyntax(this.#source);
    this.#importer = importerFor(text, given.importModuleDynamically, () => this);
    Object.assign(this, cacheReport(text, given), { sourceMapURL: magicComment(text, 'sourceMappingURL'), sourceURL: magicComment(text, 'sourceURL') });
  }

  /** @param {object | undefined} realm @param {unknown} options */
  #run(realm, options = {}) {
    const given = checkOptions(options, 'options');
    const [limits, { displayErrors = true }] = [toLimits(given), given];
    checkBoolean(displayErrors, 'options.displayErrors');
    try {
      return binding.run(this.#source, realm, this.#importer, limits);
    } catch (error) {
      if (displayErrors) putLineFirst(error);
      throw error;
    }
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
  const importer = importerFor(code, given.importModuleDynamically, () => compiled);
  /** @type {Function} */
  let compiled = binding.compileFunction(source, names, realm, importer);
  if (extensions.length > 0) {
    // The body has compiled alone, so it cannot reach out of the text that is put around it.
    const scopes = extensions.map((_, index) => `with (arguments[${index}]) `).join('');
    const around = { ...source, code: `${scopes}return function (${names}) {\n${code}\n}`, lineOffset: source.lineOffset - 1 };
    compiled = binding.compileFunction(around, [], realm, importer)(...extensions);
  }
  return Object.assign(compiled, cacheReport(code, given));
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
    USE_MAIN_CONTEXT_DEFAULT_LOADER,
    DONT_CONTEXTIFY,
  }),
};
lazy.functions(module.exports, 'internal/vm/memory', ['measureMemory']);
if (hasModules) lazy.values(module.exports, 'internal/vm/module', ['Module', 'SourceTextModule', 'SyntheticModule']);
