// `t.assert`: the functions of `assert`, those about mocks and snapshots, and any that a program registers.

const assert = require('assert');
const { invalidArgType } = internalBinding('errors');
const { checkFunction, checkInteger, checkString } = internalBinding('validate');

/** @type {{ deepStrictEqual: Function }} */
const { deepStrictEqual } = assert;

/** @typedef {{ fullName: string, filePath: string | undefined }} Context */

/** @param {unknown} fn @returns {{ arguments: unknown[] }[]} */
function callsOf(fn) {
  const calls = typeof fn === 'function' && Reflect.get(fn, 'mock')?.calls;
  if (!Array.isArray(calls)) throw invalidArgType('fn', 'mock function', fn);
  return calls;
}

/** @param {boolean} holds @param {string} operator @param {unknown} message @param {string} expected */
function expectCalls(holds, operator, message, expected) {
  if (holds) return;
  if (message instanceof Error) throw message;
  throw new (require('internal/assert/error').AssertionError)({
    message: message ?? `Expected mock function to have been called${expected}`,
    operator,
  });
}

const FROM_ASSERT =
  `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match notDeepEqual
  notDeepStrictEqual notEqual notStrictEqual partialDeepStrictEqual rejects strictEqual throws`.split(/\s+/);

/** @type {Record<string, Function>} */
const assertions = {
  ...Object.fromEntries(FROM_ASSERT.map((name) => [name, Reflect.get(assert, name).bind(assert)])),
  /** @param {unknown} fn @param {unknown} [message] */
  called: (fn, message) => expectCalls(callsOf(fn).length > 0, 'called', message, ''),
  /** @param {unknown} fn @param {unknown} times @param {unknown} [message] */
  callCount(fn, times, message) {
    checkInteger(times, 'times', 0);
    const { length } = callsOf(fn);
    expectCalls(length === times, 'callCount', message, ` ${times} times, but it was called ${length} times`);
  },
  /** @param {unknown} fn @param {unknown[]} args */
  lastCalledWith(fn, ...args) {
    const last = callsOf(fn).at(-1);
    expectCalls(last !== undefined, 'lastCalledWith', undefined, '');
    deepStrictEqual(last?.arguments, args);
  },
  /** @param {unknown} fn @param {unknown} n @param {unknown[]} args */
  nthCalledWith(fn, n, ...args) {
    const [number, calls] = [checkInteger(n, 'n', 1), callsOf(fn)];
    const expected = ` at least ${number} times, but it was called ${calls.length} times`;
    expectCalls(calls.length >= number, 'nthCalledWith', undefined, expected);
    deepStrictEqual(calls[number - 1].arguments, args);
  },
  /** @this {Context} @param {unknown} value @param {object} [options] */
  snapshot(value, options) {
    require('internal/test/snapshot').matchSnapshot(this, value, options);
  },
  /** @param {unknown} value @param {unknown} path @param {object} [options] */
  fileSnapshot: (value, path, options) => require('internal/test/snapshot').matchFile(value, path, options),
  ok: assert.ok,
};

/** @param {unknown} name @param {Function} fn */
function register(name, fn) {
  assertions[checkString(name, 'name')] = checkFunction(fn, 'fn');
}

/** @param {Context} context @param {() => void} count Called for each assertion that is made. */
function assertionsFor(context, count) {
  /** @type {Record<string, Function>} */
  const counted = Object.create(null);
  for (const [name, fn] of Object.entries(assertions)) {
    counted[name] = (/** @type {unknown[]} */ ...args) => {
      count();
      return Reflect.apply(fn, context, args);
    };
  }
  return counted;
}

module.exports = { assertionsFor, register };
