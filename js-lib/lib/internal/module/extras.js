// The parts of `module` that are not the loader itself.

const { Module, toJavaScript, warnOfExperiment } = internalBinding('module');
const { invalidArgType, missingArgs } = internalBinding('errors');
const { checkBoolean, checkObject, checkOneOf, checkString } = internalBinding('validate');

const constants = {
  __proto__: null,
  compileCacheStatus: { __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 },
};

/** Tools call this at start-up and carry on, so it reports failure the way Node does, without throwing. */
function enableCompileCache() {
  return { status: constants.compileCacheStatus.FAILED, message: 'The compile cache is not implemented in minode' };
}

/** There is no compile cache, so it has no folder and holds nothing. */
const getCompileCacheDir = () => undefined;
const flushCompileCache = () => {};

/** @param {string} code @param {{ mode?: string, sourceMap?: boolean, sourceUrl?: string }} [options] */
function stripTypeScriptTypes(code, options = {}) {
  warnOfExperiment('stripTypeScriptTypes');
  checkString(code, 'code');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = checkObject(options, 'options');
  checkOneOf(mode, 'options.mode', ['strip', 'transform']);
  checkBoolean(sourceMap, 'options.sourceMap');
  checkString(sourceUrl, 'options.sourceUrl');
  if (mode === 'strip') checkOneOf(sourceMap, 'options.sourceMap', [false, undefined]);
  const result = toJavaScript(code, sourceUrl, mode === 'transform', sourceMap);
  return sourceUrl && !sourceMap ? `${result}\n\n//# sourceURL=${sourceUrl}` : result;
}

/** @param {string | URL} location @param {string} name @returns {string} */
function toPath(location, name) {
  const { fileURLToPath, isURL } = internalBinding('url');
  if (isURL(location)) return fileURLToPath(location);
  if (typeof location !== 'string') throw invalidArgType(name, ['string', 'URL'], location);
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}

/**
 * The `package.json` of a package, or the nearest one above a file.
 * @param {string | URL} specifier @param {string | URL} [base] @returns {string | undefined}
 */
function findPackageJSON(specifier, base) {
  if (specifier === undefined) throw missingArgs('specifier');
  const path = require('path');
  const target = toPath(specifier, 'specifier');
  const from = base === undefined ? process.cwd() : path.dirname(`${toPath(base, 'base')}.`);
  let folders;
  if (/^(\.\.?(\/|$)|\/)/.test(target)) {
    folders = [path.resolve(from, target)];
    for (let folder = folders[0]; folder !== '/'; ) folders.push((folder = path.dirname(folder)));
  } else {
    const name = target.split('/', target.startsWith('@') ? 2 : 1).join('/');
    folders = Module._nodeModulePaths(from).map((folder) => path.join(folder, name));
  }
  return folders.map((folder) => path.join(folder, 'package.json')).find(require('fs').existsSync);
}

module.exports = { constants, enableCompileCache, findPackageJSON, flushCompileCache, getCompileCacheDir, stripTypeScriptTypes };
