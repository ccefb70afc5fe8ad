const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkInteger } = internalBinding('validate');
const { AssertionError } = require('internal/assert/error');
const { deprecate } = require('internal/util/deprecate');

/** @typedef {{ name: string, expected: number, stack: Error, calls: object[] }} Expectation */

class CallTracker {
  /** @type {Map<Function, Expectation>} */
  #expectations = new Map();

  /** @param {Function} tracked */
  #expectationOf(tracked) {
    const expectation = this.#expectations.get(tracked);
    if (expectation === undefined) throw invalidArgValue('tracked', tracked, 'is not a tracked function');
    return expectation;
  }

  /** @param {Function | number} [fn] @param {number} [expected] @returns {Function} */
  calls(fn = () => {}, expected = 1) {
    if (process._exiting) throw nodeError('ERR_UNAVAILABLE_DURING_EXIT');
    if (typeof fn === 'number') return this.calls(undefined, fn);
    checkInteger(expected, 'expected', 1, 2 ** 32 - 1);
    /** @type {Expectation} */
    const expectation = { name: fn.name || 'calls', expected, stack: new Error(), calls: [] };
    const tracked = new Proxy(fn, {
      apply(target, thisArg, args) {
        expectation.calls.push(Object.freeze({ thisArg, arguments: Object.freeze([...args]) }));
        return Reflect.apply(target, thisArg, args);
      },
    });
    this.#expectations.set(tracked, expectation);
    return tracked;
  }

  /** @param {Function} tracked */
  getCalls(tracked) {
    return Object.freeze([...this.#expectationOf(tracked).calls]);
  }

  /** @param {Function} [tracked] */
  reset(tracked) {
    const expectations = tracked === undefined ? this.#expectations.values() : [this.#expectationOf(tracked)];
    for (const expectation of expectations) expectation.calls = [];
  }

  report() {
    const unmet = [...this.#expectations.values()].filter(({ calls, expected }) => calls.length !== expected);
    return unmet.map(({ name, expected, stack, calls: { length: actual } }) => ({
      message: `Expected the ${name} function to be executed ${expected} time(s) but was executed ${actual} time(s).`,
      actual,
      expected,
      operator: name,
      stack,
    }));
  }

  verify() {
    const unmet = this.report();
    if (unmet.length === 0) return;
    const message = unmet.length === 1 ? unmet[0].message : 'Functions were not called the expected number of times';
    throw new AssertionError({ message, details: unmet });
  }
}

module.exports = { CallTracker: deprecate(CallTracker, 'assert.CallTracker is deprecated.', 'DEP0173') };
