const { checkString } = internalBinding('validate');

/** A code is reported once, however many functions carry it. */
const reportedCodes = new Set();

/**
 * Wraps `fn` so that its first call emits a deprecation warning.
 * @template {Function} F @param {F} fn @param {string} message @param {string} [code]
 * @param {{ modifyPrototype?: boolean }} [options] @returns {F}
 */
function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) checkString(code, 'code');
  let hasWarned = false;

  /** @this {unknown} @param {unknown[]} args */
  function deprecated(...args) {
    if (!hasWarned && !process.noDeprecation) {
      hasWarned = true;
      if (!reportedCodes.has(code)) process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      if (code !== undefined) reportedCodes.add(code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
    Object.defineProperty(deprecated, 'length', { __proto__: null, value: fn.length });
  }
  return Object(deprecated);
}

/** @param {Record<string, unknown>} target @param {Record<string, unknown>} source */
function extend(target, source) {
  if (source === null || typeof source !== 'object') return target;
  for (const key of Object.keys(source).reverse()) target[key] = source[key];
  return target;
}

module.exports = {
  deprecate,
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  _extend: deprecate(extend, 'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
};
