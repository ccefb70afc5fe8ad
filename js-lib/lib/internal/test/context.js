// What the function of a test or suite is given.

const { checkString, checkUint32 } = internalBinding('validate');

/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */

class SuiteContext {
  #test;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    return this.#test.lineage.map((test) => test.name).join(' > ');
  }

  get filePath() {
    return this.#test.location?.[0];
  }

  get signal() {
    return this.#test.signal;
  }
}

class TestContext extends SuiteContext {
  #test;
  #newTest;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /** @param {Test} test @param {(args: unknown[]) => Test} newTest */
  constructor(test, newTest) {
    super(test);
    this.#test = test;
    this.#newTest = newTest;
  }

  get mock() {
    return this.#test.mock;
  }

  get error() {
    return this.#test.failure?.cause;
  }

  get passed() {
    return this.#test.failure === undefined;
  }

  /** The functions of `assert`, counted for `plan`. */
  get assert() {
    const assert = require('assert');
    /** @type {(name: string) => [string, Function]} */
    const counted = (name) => [
      name,
      (/** @type {unknown[]} */ ...args) => {
        this.#test.assertions++;
        return Reflect.get(assert, name)(...args);
      },
    ];
    return (this.#assert ??= Object.fromEntries(
      Object.keys(assert)
        .filter((name) => /^(?!strict$)[a-z]/.test(name))
        .map(counted),
    ));
  }

  /** @param {unknown[]} args */
  test(...args) {
    this.#test.assertions++;
    return this.#test.add(this.#newTest(args));
  }

  /** @param {number} count */
  plan(count) {
    this.#test.plan = checkUint32(count, 'count');
  }

  /** @param {string} message */
  diagnostic(message) {
    this.#test.diagnostics.push(`${message}`);
  }

  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason === undefined || checkString(reason, 'message');
  }

  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason === undefined || checkString(reason, 'message');
  }

  /** @param {boolean} enabled */
  runOnly(enabled) {
    this.#test.runsOnly = Boolean(enabled);
  }

  /** @param {Function} fn */
  before(fn) {
    this.#test.addHook('before', fn);
  }

  /** @param {Function} fn */
  after(fn) {
    this.#test.addHook('after', fn);
  }

  /** @param {Function} fn */
  beforeEach(fn) {
    this.#test.addHook('beforeEach', fn);
  }

  /** @param {Function} fn */
  afterEach(fn) {
    this.#test.addHook('afterEach', fn);
  }
}

module.exports = { SuiteContext, TestContext };
