// Assertions about what a function throws or a promise rejects with.

const { invalidArgType, invalidArgValue, nodeError, received } = internalBinding('errors');
const { isPromise, isRegExp } = internalBinding('types');
const { isDeepStrictEqual } = internalBinding('util');
const { checkFunction } = internalBinding('validate');

/** @typedef {{ error: unknown } | undefined} Outcome What was thrown, if anything. */

/** @param {Function} fn @returns {Outcome} */
function outcomeOf(fn) {
  checkFunction(fn, 'fn');
  try {
    fn();
  } catch (error) {
    return { error };
  }
}

/** @param {Partial<Promise<unknown>>} value */
function isPromiseLike(value) {
  if (typeof value === 'object' && typeof value?.then === 'function' && typeof value.catch === 'function') return true;
  return isPromise(value);
}

/** @param {any} promiseFn @returns {Promise<Outcome>} */
async function eventualOutcomeOf(promiseFn) {
  const isFunction = typeof promiseFn === 'function';
  const promise = isFunction ? promiseFn() : promiseFn;
  if (!isPromiseLike(promise)) {
    if (!isFunction) throw invalidArgType('promiseFn', ['function', 'Promise'], promiseFn);
    const got = received(promise);
    throw nodeError('ERR_INVALID_RETURN_VALUE', 'instance of Promise', 'promiseFn', got);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
}

/** @param {Record<string, unknown>} error @param {Record<string, unknown>} expected @param {string} key */
function hasProperty(error, expected, key) {
  if (typeof error[key] === 'string' && isRegExp(expected[key]) && expected[key].test(error[key])) return true;
  return key in error && isDeepStrictEqual(error[key], expected[key]);
}

/**
 * Why `error` is not what `expected` describes: the name of a function in `internal/assert/mismatch`, and its argument.
 * @param {any} error @param {any} expected
 * @returns {[keyof typeof import('internal/assert/mismatch'), any?] | undefined}
 */
function findMismatch(error, expected) {
  if (isRegExp(expected)) return expected.test(String(error)) ? undefined : ['pattern'];
  if (typeof expected === 'function') {
    if (expected.prototype !== undefined && error instanceof expected) return undefined;
    if (Object.prototype.isPrototypeOf.call(Error, expected)) return ['instance'];
    const verdict = expected.call({}, error);
    return verdict === true ? undefined : ['validation', verdict];
  }
  if (typeof error !== 'object' || error === null) return ['primitive'];
  const keys = expected instanceof Error ? [...Object.keys(expected), 'name', 'message'] : Object.keys(expected);
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  return keys.every((key) => hasProperty(error, expected, key)) ? undefined : ['properties', keys];
}

/**
 * @param {Function} assertion @param {Outcome} outcome
 * @param {any[]} args What is expected and a message, or only a message.
 */
function expectError(assertion, outcome, args) {
  let [expected, message] = args;
  if (typeof expected === 'string' && args.length < 2) {
    rejectAmbiguity(outcome?.error, expected);
    message = expected;
    expected = undefined;
  } else if (expected != null && typeof expected !== 'object' && typeof expected !== 'function') {
    throw invalidArgType('error', ['function', 'Error', 'RegExp', 'Object'], expected);
  }
  /** @type {ReturnType<typeof findMismatch>} */
  const mismatch = outcome === undefined ? ['missing'] : expected && findMismatch(outcome.error, expected);
  if (!mismatch) return;
  const details = { actual: outcome?.error, expected, message, operator: assertion.name, stackStartFn: assertion };
  throw require('internal/assert/mismatch')[mismatch[0]](details, mismatch[1]);
}

/**
 * A message equal to the error's own was surely meant as the expectation, which it is not.
 * @param {any} error
 * @param {string} message
 */
function rejectAmbiguity(error, message) {
  if (error !== message && error?.message !== message) return;
  const what = `The error ${error === message ? '' : 'message '}"${message}" is identical to the message.`;
  throw nodeError('ERR_AMBIGUOUS_ARGUMENT', what);
}

/**
 * An error that `expected` does not describe is passed on as it is.
 * @param {Function} assertion @param {Outcome} outcome @param {any[]} args
 */
function expectNoError(assertion, outcome, args) {
  if (outcome === undefined) return;
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw invalidArgType('expected', ['function', 'RegExp'], expected);
  }
  if (expected && findMismatch(outcome.error, expected)) throw outcome.error;
  const details = { actual: outcome.error, expected, message, operator: assertion.name, stackStartFn: assertion };
  throw require('internal/assert/mismatch').unwanted(details);
}

/** @type {(fn: Function, ...args: unknown[]) => void} */
function throws(fn, ...args) {
  expectError(throws, outcomeOf(fn), args);
}

/** @type {(fn: Function, ...args: unknown[]) => void} */
function doesNotThrow(fn, ...args) {
  expectNoError(doesNotThrow, outcomeOf(fn), args);
}

/** @type {(promiseFn: unknown, ...args: unknown[]) => Promise<void>} */
async function rejects(promiseFn, ...args) {
  expectError(rejects, await eventualOutcomeOf(promiseFn), args);
}

/** @type {(promiseFn: unknown, ...args: unknown[]) => Promise<void>} */
async function doesNotReject(promiseFn, ...args) {
  expectNoError(doesNotReject, await eventualOutcomeOf(promiseFn), args);
}

module.exports = { throws, doesNotThrow, rejects, doesNotReject };
