// The loader's own steps, with which every chain of hooks ends, and the checks that both kinds of chain share.

const { invalidArgValue, nodeError, received } = internalBinding('errors');
const binding = internalBinding('module');
const { isAnyArrayBuffer } = internalBinding('types');

/** @param {string} expected @param {string} property @param {string} hook @param {unknown} value */
const badProperty = (expected, property, hook, value) =>
  nodeError('ERR_INVALID_RETURN_PROPERTY_VALUE', expected, property, hook, received(value));

/** @param {HookResult} result @param {string} hook */
function checkFormat({ format }, hook) {
  if (format != null && typeof format !== 'string') throw badProperty('a string', 'format', hook, format);
}

/** @param {HookResult} result @param {string} hook */
function checkAttributes({ importAttributes }, hook) {
  if (importAttributes != null && typeof importAttributes !== 'object') {
    throw badProperty('an object', 'importAttributes', hook, importAttributes);
  }
}

/** @param {HookResult} result @param {string} hook @param {boolean} mayLack */
function checkSource({ source }, hook, mayLack) {
  if (typeof source === 'string' || ArrayBuffer.isView(source) || isAnyArrayBuffer(source) || (mayLack && source == null)) return;
  throw badProperty('a string, an ArrayBuffer, or a TypedArray', 'source', hook, source);
}

/** @param {unknown} conditions @returns {string[] | undefined} */
function toConditions(conditions) {
  if (conditions !== undefined && !Array.isArray(conditions)) throw invalidArgValue('conditions', conditions, 'expected an array');
  return conditions?.map(String);
}

/** A URL that no step of ours could load has no format, since a hook may still load it. @param {string} url */
function formatIfKnown(url) {
  try {
    return binding.declaredFormat(url);
  } catch {
    return undefined;
  }
}

/** The loader's own `resolve` for an import. @type {HookStep} */
function resolveByDefault(specifier, { parentURL, conditions } = {}) {
  const parent = parentURL ?? internalBinding('url').pathToFileURL(`${process.cwd()}/`).href;
  const url = binding.resolveUrl(specifier, parent, toConditions(conditions));
  const format = formatIfKnown(url);
  return { __proto__: null, url, format: format === 'typescript' ? null : (format ?? null) };
}

/** The loader's own `load` for an import. @type {HookStep} */
function loadByDefault(url, { format: given, importAttributes = {} } = {}) {
  let format = given ?? binding.declaredFormat(url);
  const source = format === 'builtin' ? null : binding.readSource(url);
  if (format === undefined || format === 'typescript') format = binding.detectFormat(`${source}`, url, format !== undefined);
  binding.checkAttributes(importAttributes, format, url);
  return { __proto__: null, format, responseURL: url, source };
}

module.exports = {
  badProperty,
  checkAttributes,
  checkFormat,
  checkSource,
  formatIfKnown,
  loadByDefault,
  resolveByDefault,
  toConditions,
};
