// The parts of `module` that are not the loader itself.

const { Module } = internalBinding('module');
const { invalidArgType, missingArgs } = internalBinding('errors');
const { checkBoolean, checkObject } = internalBinding('validate');

const constants = {
  __proto__: null,
  compileCacheStatus: { __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 },
};

/** Tools call this at start-up and carry on, so it reports failure the way Node does, without throwing. */
function enableCompileCache() {
  return { status: constants.compileCacheStatus.FAILED, message: 'The compile cache is not implemented in minode' };
}

/** Node answers the same while source maps are off. */
function findSourceMap() {
  return undefined;
}

function getSourceMapsSupport() {
  return { __proto__: null, enabled: false, nodeModules: false, generatedCode: false };
}

/** @param {boolean} enabled @param {{nodeModules?: boolean, generatedCode?: boolean}} [options] */
function setSourceMapsSupport(enabled, options = {}) {
  checkBoolean(enabled, 'enabled');
  const { nodeModules = false, generatedCode = false } = checkObject(options, 'options');
  checkBoolean(nodeModules, 'options.nodeModules');
  checkBoolean(generatedCode, 'options.generatedCode');
  // A warning, because the program's own behaviour does not depend on it.
  if (enabled) process.emitWarning('Source maps are not implemented in minode: stacks show the generated code');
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

module.exports = {
  constants,
  enableCompileCache,
  findPackageJSON,
  findSourceMap,
  getSourceMapsSupport,
  setSourceMapsSupport,
};
