// The errors of `throws`, `rejects` and their opposites, one function for each way to fail.

const { inspect } = internalBinding('inspect');
const { AssertionError, failure, isError, withFallback } = require('internal/assert/error');

/** @typedef {{ actual: any, expected: any, message: unknown, operator: string, stackStartFn: Function }} Details */

/** Holds only the properties that were compared, for the diff. */
class Comparison {}

/** @param {Details} details */
function noun({ operator }) {
  return /reject/i.test(operator) ? 'rejection' : 'exception';
}

/** @param {Details} details */
function ending({ message }) {
  return message ? `: ${message}` : '.';
}

/** The caller's message, unless that is empty. @param {Details} details @param {string} fallback */
const worded = (details, fallback) => withFallback({ ...details, message: details.message || undefined }, fallback);

/** @param {Details} details */
function missing(details) {
  const name = details.expected?.name ? ` (${details.expected.name})` : '';
  return new AssertionError({ ...details, message: `Missing expected ${noun(details)}${name}${ending(details)}` });
}

/** @param {Details} details */
function unwanted(details) {
  const message = `Got unwanted ${noun(details)}${ending(details)}\nActual message: "${details.actual?.message}"`;
  return new AssertionError({ ...details, message });
}

/** @param {Details} details */
function pattern(details) {
  const { describeMismatch } = require('internal/assert/match');
  return worded(details, describeMismatch(String(details.actual), details.expected, true));
}

/** @param {Details} details */
function instance(details) {
  const { actual, expected } = details;
  let got = `"${inspect(actual, { depth: -1 })}"`;
  if (isError(actual)) {
    const name = actual.constructor?.name || actual.name;
    got = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
    if (actual.message) got += `\n\nError message:\n\n${actual.message}`;
  }
  return worded(details, `The error is expected to be an instance of "${expected.name}". Received ${got}`);
}

/** @param {Details} details @param {unknown} verdict */
function validation(details, verdict) {
  const { actual, expected } = details;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return worded(
    details,
    `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`,
  );
}

/** @param {Details} details */
function primitive(details) {
  return Object.assign(new AssertionError({ ...details, operator: 'deepStrictEqual' }), { operator: details.operator });
}

/** @param {Details} details @param {string[]} keys */
function properties(details, keys) {
  const { actual, expected, message } = details;
  if (message) return failure(details);
  /** @type {Record<string, unknown>[]} */
  const [found, wanted] = [Object.create(Comparison.prototype), Object.create(Comparison.prototype)];
  for (const key of keys) {
    if (key in actual) found[key] = actual[key];
    const matches =
      typeof actual[key] === 'string' && expected[key] instanceof RegExp && expected[key].test(actual[key]);
    wanted[key] = matches ? actual[key] : expected[key];
  }
  return Object.assign(primitive({ ...details, actual: found, expected: wanted }), { actual, expected });
}

module.exports = { missing, unwanted, pattern, instance, validation, primitive, properties };
