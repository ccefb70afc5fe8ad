// What `tsconfig.json` says about how files run. Nothing is type-checked.

const path = require('path');
const { Module } = internalBinding('module');
const { findUp, isFile, listOf, readJson, settingError } = require('internal/test/layers/project');

/** @param {string} name @param {string} from */
function findBase(name, from) {
  const folder = path.dirname(from);
  const places = /^[./]/.test(name) ? [folder] : Module._nodeModulePaths(folder);
  const candidates = places.flatMap((place) => ['', '.json', '/tsconfig.json'].map((end) => path.resolve(place, name + end)));
  try {
    return candidates.find(isFile) ?? internalBinding('module').resolveFilename(name, moduleAt(from), false, undefined);
  } catch {
    throw settingError(`${from} extends '${name}', which cannot be found.`);
  }
}

/** A module from which the native loader can resolve. @param {string} file */
function moduleAt(file) {
  return { id: file, filename: file, path: path.dirname(file), paths: Module._nodeModulePaths(path.dirname(file)) };
}

/** The options of a file and those that it extends, with their folders made absolute. @param {string} file @param {string[]} [heirs] @returns {CompilerOptions} */
function readOptions(file, heirs = []) {
  if (heirs.includes(file)) throw settingError(`${file} extends itself.`);
  if (!isFile(file)) throw settingError(`${file} cannot be found.`);
  /** @type {{ extends?: string | string[], compilerOptions?: CompilerOptions }} */
  const { extends: bases, compilerOptions: own = {} } = readJson(file);
  if (own.baseUrl) own.baseUrl = path.resolve(path.dirname(file), own.baseUrl);
  if (own.paths) own.pathsFolder = path.dirname(file);
  return Object.assign({}, ...listOf(bases).map((base) => readOptions(findBase(base, file), [...heirs, file])), own);
}

/** @param {string} folder @param {string} [named] @returns {CompilerOptions} */
function compilerOptions(folder, named) {
  const file = named ? path.resolve(folder, named) : findUp(folder, ['tsconfig.json']);
  return file ? readOptions(file) : {};
}

/** @param {CompilerOptions} options @param {string} defaultTarget @returns {Dialect} */
function dialectOf(options, defaultTarget) {
  const target = options.target ?? (/^node/i.test(options.module ?? '') ? 'esnext' : defaultTarget);
  const hasFields = /next/i.test(target) || Number(target.slice(2)) >= 2022;
  return {
    assignsFields: !(options.useDefineForClassFields ?? hasFields),
    keepsImports: options.verbatimModuleSyntax,
    hasDecorators: options.experimentalDecorators,
    hasMetadata: options.emitDecoratorMetadata,
  };
}

/** `paths` as aliases, the longest prefix first. @param {CompilerOptions} options @returns {Alias[]} */
function aliasesOf({ paths = {}, baseUrl, pathsFolder = '' }) {
  const rank = (/** @type {string} */ pattern) => (pattern.includes('*') ? pattern.indexOf('*') : Number.MAX_SAFE_INTEGER);
  return Object.keys(paths).sort((a, b) => rank(b) - rank(a)).map((pattern) => ({
    find: new RegExp(`^(?![./])${pattern.split('*').map(RegExp.escape).join('(.*)')}$`),
    targets: [...paths[pattern].map((target) => path.resolve(baseUrl ?? pathsFolder, target).replace('*', '$$1')), '$&'],
  }));
}

module.exports = { aliasesOf, compilerOptions, dialectOf, moduleAt };
