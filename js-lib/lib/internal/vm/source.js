// What scripts, functions and modules share: their options, their cached data, and who answers their `import()` calls.

const { invalidArgType, nodeError } = internalBinding('errors');
const { isModuleNamespaceObject } = internalBinding('types');
const { checkBoolean, checkInt32, checkString, checkUint32 } = internalBinding('validate');

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');
const hasModules = internalBinding('process').flag('--experimental-vm-modules') === true;

/** @typedef {Record<string, unknown>} Options */

/** @param {string} code @param {Options} options @param {string} defaultName @returns {SourceText} */
function toSource(code, options, defaultName) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, produceCachedData = false, cachedData } = options;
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
  checkLoader(options);
  return source;
}

/** @param {Options} options */
function checkLoader({ importModuleDynamically: loader }) {
  if (loader !== undefined && loader !== USE_MAIN_CONTEXT_DEFAULT_LOADER && typeof loader !== 'function') {
    throw invalidArgType('options.importModuleDynamically', 'function', loader);
  }
}

/** @param {Options} options @returns {RunLimits} */
function toLimits({ timeout, breakOnSigint = false }) {
  return {
    timeout: timeout === undefined ? undefined : checkUint32(timeout, 'options.timeout', 1),
    breakOnSigint: checkBoolean(breakOnSigint, 'options.breakOnSigint'),
  };
}

/** Boa cannot save compiled code, so a cache only tells which text it is for: as in V8, by its length. @param {string} code */
const cacheOf = (code) => Buffer.from(`minode code cache for ${code.length} units`.padEnd(64));

/** What compiled code says of its cache. @param {string} code @param {Options} options */
function cacheReport(code, { cachedData, produceCachedData }) {
  if (ArrayBuffer.isView(cachedData)) {
    const bytes = new Uint8Array(cachedData.buffer, cachedData.byteOffset, cachedData.byteLength);
    return { cachedDataRejected: !cacheOf(code).equals(bytes) };
  }
  return produceCachedData ? { cachedData: cacheOf(code), cachedDataProduced: true } : {};
}

/**
 * Who answers the `import()` calls in some code, if it can make any.
 * @param {string} code @param {unknown} loader the option `importModuleDynamically` @param {() => object} referrer
 * @returns {ImportDelegate | undefined}
 */
function importerFor(code, loader, referrer) {
  if (!code.includes('import')) return undefined;
  if (loader === USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    const { importModule, warnOfExperiment } = internalBinding('module');
    return (...request) => (warnOfExperiment('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER'), importModule(...request));
  }
  return async (specifier, attributes, isSource) => {
    if (typeof loader !== 'function') throw nodeError('ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING');
    if (!hasModules) throw nodeError('ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG');
    const found = await loader(specifier, referrer(), attributes, isSource ? 'source' : 'evaluation');
    return isModuleNamespaceObject(found) && !isSource ? found : require('internal/vm/module').importedValue(found, isSource);
  };
}

module.exports = { USE_MAIN_CONTEXT_DEFAULT_LOADER, cacheOf, cacheReport, checkLoader, hasModules, importerFor, toLimits, toSource };
