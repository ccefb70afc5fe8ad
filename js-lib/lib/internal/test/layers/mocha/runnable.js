// Suites, tests and hooks as mocha shows them, and the `this` of their functions.

const { toMilliseconds } = require('internal/test/layers/mocha/settings');

/** What `this.skip()` throws. */
const SKIPPED = Symbol('skipped');

class Runnable {
  /** @type {'passed' | 'failed' | 'pending' | undefined} */
  state;
  /** @type {unknown} */
  err;
  pending = false;
  /** The node on which this is running just now. @type {TestNode | undefined} */
  runningOn;
  /** @type {Runnable[]} */
  tests = [];
  /** @type {Runnable[]} */
  suites = [];
  attempt = 0;
  /** @type {Context} */
  ctx;
  /** What is not set here is inherited. @type {Record<string, number>} */
  #limits;

  /** @param {'suite' | 'test' | 'hook'} type @param {string} title @param {Function | undefined} fn @param {Runnable | undefined} parent @param {string | undefined} file */
  constructor(type, title, fn, parent, file) {
    this.type = type;
    this.title = title;
    this.fn = fn;
    this.parent = parent;
    this.file = file;
    this.root = parent === undefined;
    this.#limits = parent ? Object.create(parent.#limits) : { timeout: 2000, slow: 75, retries: 0 };
    this.ctx = !parent ? new Context() : type === 'suite' ? Object.create(parent.ctx) : parent.ctx;
  }

  /** @param {string} name @param {number | undefined} value */
  #limit(name, value) {
    if (value === undefined) return this.#limits[name];
    this.#limits[name] = value;
    return this;
  }

  /** @param {unknown} [time] */
  timeout(time) {
    if (time !== undefined) this.runningOn?.retime(toMilliseconds(time));
    return this.#limit('timeout', time === undefined ? time : toMilliseconds(time));
  }

  /** @param {unknown} [time] */
  slow(time) {
    return this.#limit('slow', time === undefined ? time : toMilliseconds(time));
  }

  /** @param {number} [count] */
  retries(count) {
    return this.#limit('retries', count);
  }

  /** @param {boolean} [bails] */
  bail(bails) {
    return this.#limit('bail', bails === undefined ? bails : Number(bails));
  }

  currentRetry() {
    return this.attempt;
  }

  /** @returns {string[]} */
  titlePath() {
    return this.parent ? [...this.parent.titlePath(), this.title] : [];
  }

  fullTitle() {
    return this.titlePath().join(' ');
  }

  isPending() {
    return this.pending;
  }

  isPassed() {
    return this.state === 'passed';
  }

  isFailed() {
    return this.state === 'failed';
  }

  skip() {
    this.pending = true;
    throw SKIPPED;
  }
}

class Context {
  /** The test or hook that is running. @type {Runnable | undefined} */
  test;
  /** In a hook, the test that it runs for. @type {Runnable | undefined} */
  currentTest;

  runnable() {
    return this.test;
  }

  skip() {
    this.test?.skip();
  }

  /** @param {unknown} [time] */
  timeout(time) {
    const result = this.test?.timeout(time);
    return time === undefined ? result : this;
  }

  /** @param {unknown} [time] */
  slow(time) {
    const result = this.test?.slow(time);
    return time === undefined ? result : this;
  }

  /** @param {number} [count] */
  retries(count) {
    const result = this.test?.retries(count);
    return count === undefined ? result : this;
  }
}

module.exports = { Runnable, SKIPPED };
