// A passing assertion runs only this file; everything that words a failure is loaded by the first one.

const { isDeepEqual, isDeepStrictEqual, isPartialDeepStrictEqual } = internalBinding('util');

/** Where an instance of `Assert` keeps its options. */
const SETTINGS = Symbol.for('minode.assert.settings');

/** @param {unknown[]} args */
function ok(...args) {
  if (!args[0]) throw require('internal/assert/falsy').falsyError(args, ok);
}

/**
 * @param {string} name @param {(actual: unknown, expected: unknown, skipPrototype?: boolean) => boolean} test
 * @param {boolean} wanted @param {string} [operator]
 */
function comparison(name, test, wanted, operator = name) {
  /**
   * @this {{ [SETTINGS]?: AssertOptions } | undefined} @param {unknown} actual @param {unknown} expected
   * @param {unknown} [message]
   */
  function compare(actual, expected, message) {
    if (arguments.length < 2) throw internalBinding('errors').missingArgs('actual', 'expected');
    const settings = this?.[SETTINGS];
    if (test(actual, expected, settings?.skipPrototype) === wanted) return;
    const details = { actual, expected, message, operator, stackStartFn: compare, diff: settings?.diff };
    throw require('internal/assert/error').failure(details);
  }
  return Object.defineProperty(compare, 'name', { value: name });
}

/** @type {(actual: unknown, expected: unknown) => boolean} */
// oxlint-disable-next-line eqeqeq -- loose equality is what `assert.equal` means
const isEqual = (actual, expected) => actual == expected || Object.is(actual, expected);

/** @this {object | void} @param {unknown} value */
function ifError(value) {
  if (value != null) throw require('internal/assert/falsy').unwantedError(value, ifError, this);
}

const assert = Object.assign(ok, {
  ok,
  equal: comparison('equal', isEqual, true, '=='),
  notEqual: comparison('notEqual', isEqual, false, '!='),
  deepEqual: comparison('deepEqual', isDeepEqual, true),
  notDeepEqual: comparison('notDeepEqual', isDeepEqual, false),
  strictEqual: comparison('strictEqual', Object.is, true),
  notStrictEqual: comparison('notStrictEqual', Object.is, false),
  deepStrictEqual: comparison('deepStrictEqual', isDeepStrictEqual, true),
  notDeepStrictEqual: comparison('notDeepStrictEqual', isDeepStrictEqual, false),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', isPartialDeepStrictEqual, true),
  ifError,
});

lazy.functions(assert, 'internal/assert/falsy', ['fail']);
lazy.functions(assert, 'internal/assert/match', ['match', 'doesNotMatch']);
lazy.functions(assert, 'internal/assert/throws', ['throws', 'rejects', 'doesNotThrow', 'doesNotReject']);
lazy.values(assert, 'internal/assert/error', ['AssertionError']);
lazy.values(assert, 'internal/assert/call_tracker', ['CallTracker']);
lazy.values(assert, 'internal/assert/variants', ['strict', 'Assert']);

module.exports = assert;
