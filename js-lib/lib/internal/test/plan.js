// `t.plan`: how many assertions and subtests a test is to have.

const { invalidArgType } = internalBinding('errors');
const { checkNumber, checkObject, checkUint32 } = internalBinding('validate');
const { LONGEST_TIMEOUT } = require('internal/test/tree');

class Plan {
  #actual = 0;
  #expected;
  #wait;
  /** @type {PromiseWithResolvers<void>} */
  #met = Promise.withResolvers();

  /** @param {unknown} count @param {{ wait?: unknown }} [options] */
  constructor(count, options = {}) {
    this.#expected = checkUint32(count, 'count');
    const { wait = false } = checkObject(options, 'options');
    if (typeof wait !== 'boolean' && typeof wait !== 'number')
      throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    this.#wait = typeof wait === 'number' ? checkNumber(wait, 'options.wait', 0, LONGEST_TIMEOUT) : wait;
  }

  count() {
    if (++this.#actual === this.#expected) this.#met.resolve();
  }

  /** Whether there is more to wait for, now that the test's function has ended. */
  get waits() {
    return Boolean(this.#wait) && this.#actual < this.#expected;
  }

  /** @param {InstanceType<typeof import('internal/test/tree').Test>} test */
  wait(test) {
    const timeout = typeof this.#wait === 'number' ? this.#wait : undefined;
    const timedOut = () =>
      `plan timed out after ${timeout}ms with ${this.#actual} assertions when expecting ${this.#expected}`;
    return test.step(() => this.#met.promise, { timeout, timedOut });
  }

  check() {
    if (this.#actual === this.#expected) return undefined;
    return {
      kind: 'testCodeFailure',
      cause: `plan expected ${this.#expected} assertions but received ${this.#actual}`,
    };
  }
}

module.exports = { Plan };
