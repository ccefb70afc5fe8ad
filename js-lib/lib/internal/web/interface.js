// What the classes of web streams and of fetch share.
const { invalidArgValue, nodeError, nodeErrorAs } = internalBinding('errors');

/** Passed to a constructor by which only js-lib may make objects, or that js-lib uses to wrap what it already has. */
const INTERNAL = Symbol('internal');

/** @param {unknown} permit */
function checkPermit(permit) {
  if (permit !== INTERNAL) throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
}

/** @param {string} problem */
function invalidState(problem) {
  return nodeErrorAs(TypeError, 'ERR_INVALID_STATE', problem);
}

/** @param {unknown} value @returns {value is object} */
function isObject(value) {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

/**
 * Checks a bag of options, which may be missing.
 * @param {unknown} value
 * @param {string} name
 * @returns {Record<string, unknown> | undefined}
 */
function optionalBag(value, name) {
  return value === undefined || value === null ? undefined : bag(value, name);
}

/** @param {unknown} value @param {string} name */
function bag(value, name) {
  if (!isObject(value)) throw internalBinding('errors').invalidArgType(name, 'Object', value);
  return /** @type {Record<string, unknown>} */ (value);
}

/** Node's error for a bad value, as a `RangeError`. @param {string} name @param {unknown} value */
function valueOutOfRange(name, value) {
  return nodeErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', invalidArgValue(name, value).message);
}

/**
 * The body of a method that returns a promise, and so rejects where another would throw.
 * @template T
 * @param {() => Promise<T>} body
 * @returns {Promise<T>}
 */
function promised(body) {
  try {
    return body();
  } catch (error) {
    return Promise.reject(error);
  }
}

module.exports = {
  INTERNAL,
  bag,
  checkPermit,
  invalidState,
  isObject,
  optionalBag,
  promised,
  valueOutOfRange,
};
