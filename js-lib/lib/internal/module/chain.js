// Running a chain of loader hooks, from the latest registered to the loader's own step, and checking what each gives.

const { invalidArgType, nodeError, received } = internalBinding('errors');
const binding = internalBinding('module');
const { isAnyArrayBuffer } = internalBinding('types');

/** @param {unknown} source @returns {source is HookSource} */
const isSource = (source) => typeof source === 'string' || ArrayBuffer.isView(source) || isAnyArrayBuffer(source);

/** @param {string} expected @param {string} property @param {string} hook @param {unknown} value */
const badProperty = (expected, property, hook, value) =>
  nodeError('ERR_INVALID_RETURN_PROPERTY_VALUE', expected, property, hook, received(value));

/** @param {'resolve' | 'load'} step @param {string} label @param {HookResult} result */
function checkResult(step, label, result) {
  if (typeof result !== 'object' || result === null) {
    throw nodeError('ERR_INVALID_RETURN_VALUE', 'an object', label, received(result));
  }
  const { url, format, importAttributes, source } = result;
  if (step === 'resolve' && !(typeof url === 'string' && URL.canParse(url))) {
    throw badProperty('a URL string', 'url', label, url);
  }
  if (importAttributes != null && typeof importAttributes !== 'object') {
    throw badProperty('an object', 'importAttributes', label, importAttributes);
  }
  if (format != null && typeof format !== 'string') throw badProperty('a string', 'format', label, format);
  const needsSource = step === 'load' && !(source == null && (format === 'builtin' || format === 'commonjs'));
  if (needsSource && !isSource(source)) throw badProperty('a string, an ArrayBuffer, or a TypedArray', 'source', label, source);
  return result;
}

/**
 * Calls the hooks for one step. If `isAsync`, each may return a promise, and so does this.
 * @param {'resolve' | 'load'} step
 * @param {Registration[]} registrations
 * @param {HookStep} last
 * @param {string} subject the specifier, or the URL
 * @param {HookContext} context
 * @param {boolean} isAsync
 * @returns {HookResult | Promise<HookResult>}
 */
function runChain(step, registrations, last, subject, context, isAsync) {
  const links = registrations.filter(({ hooks }) => hooks[step]);
  /** @param {number} index @param {unknown} asked @param {HookContext} [changes] @returns {HookResult | Promise<HookResult>} */
  const enter = (index, asked, changes) => {
    if (typeof asked !== 'string') throw invalidArgType(step === 'load' ? 'url' : 'specifier', 'string', asked);
    Object.assign(context, changes);
    if (index < 0) return last(asked, context);
    const { hooks, url } = links[index];
    const label = url ? `${url} '${step}'` : step;
    let passedOn = false;
    /** @type {HookStep} */
    const next = (...args) => {
      passedOn = true;
      return isAsync ? Promise.try(enter, index - 1, ...args) : enter(index - 1, ...args);
    };
    /** @param {HookResult} result */
    const check = (result) => {
      if (passedOn || result?.shortCircuit === true || typeof result !== 'object') return checkResult(step, label, result);
      throw url ? nodeError('ERR_LOADER_CHAIN_INCOMPLETE', label) : badProperty('true', 'shortCircuit', label, result?.shortCircuit);
    };
    const result = /** @type {Hook} */ (hooks[step])(asked, context, next);
    return isAsync ? Promise.resolve(result).then(check) : check(/** @type {HookResult} */ (result));
  };
  return enter(links.length - 1, subject);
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
  const url = binding.resolveUrl(specifier, parent, conditions && [...conditions]);
  const format = formatIfKnown(url);
  return { __proto__: null, url, format: format === 'typescript' ? undefined : format };
}

/** The loader's own `load` for an import. @type {HookStep} */
function loadByDefault(url, { format: given, importAttributes = {} } = {}) {
  let format = given ?? binding.declaredFormat(url);
  const source = format === 'builtin' ? null : binding.readSource(url);
  if (format === undefined || format === 'typescript') format = binding.detectFormat(`${source}`, url, format !== undefined);
  binding.checkAttributes(importAttributes, format, url);
  return { __proto__: null, format, responseURL: url, source };
}

module.exports = { formatIfKnown, loadByDefault, resolveByDefault, runChain };
