const { invalidArgType, received } = internalBinding('errors');
const { inspect } = internalBinding('inspect');

/** @param {unknown} input @param {RegExp} pattern @param {boolean} shouldMatch */
function describeMismatch(input, pattern, shouldMatch) {
  if (typeof input !== 'string') return `The "string" argument must be of type string. Received ${received(input)}`;
  const verdict = shouldMatch ? 'did not match' : 'was expected to not match';
  return `The input ${verdict} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(input)}\n`;
}

/** @param {Function} assertion @param {unknown} actual @param {RegExp} expected @param {unknown} message */
function check(assertion, actual, expected, message) {
  if (!internalBinding('types').isRegExp(expected)) throw invalidArgType('regexp', 'RegExp', expected);
  const shouldMatch = assertion === match;
  if (typeof actual === 'string' && RegExp.prototype.test.call(expected, actual) === shouldMatch) return;
  const details = {
    actual,
    expected,
    message: message || undefined,
    operator: assertion.name,
    stackStartFn: assertion,
  };
  throw require('internal/assert/error').failure(details, describeMismatch(actual, expected, shouldMatch));
}

/** @type {(string: unknown, regexp: RegExp, message?: unknown) => void} */
function match(string, regexp, message) {
  check(match, string, regexp, message);
}

/** @type {(string: unknown, regexp: RegExp, message?: unknown) => void} */
function doesNotMatch(string, regexp, message) {
  check(doesNotMatch, string, regexp, message);
}

module.exports = { match, doesNotMatch, describeMismatch };
