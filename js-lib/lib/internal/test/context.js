// What the function of a test or suite is given.

const { nodeError } = internalBinding('errors');
const { setTimeout, clearTimeout } = internalBinding('timers');
const { checkFunction, checkNumber, checkObject, checkString } = internalBinding('validate');
const { harness } = require('internal/test/harness');
const { errorOf } = require('internal/test/report');
const { particularsOf } = require('internal/test/rules');
const { LONGEST_TIMEOUT, report, startDeadline } = require('internal/test/tree');

/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */
/** @typedef {import('internal/test/rules').HookKind} HookKind */
/** @typedef {{ timeout?: unknown, signal?: AbortSignal }} HookOptions */
/**
 * @typedef {object} Declarations
 * @property {(owner: Test, kind: HookKind, fn: unknown, options?: HookOptions) => void} hook
 * @property {(parent: Test, args: unknown[]) => Promise<void>} subtest
 * @property {(test: Test, isOn: boolean) => void} runOnly
 */

class SuiteContext {
  #test;
  #file = harness.file;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
    // Tests may start long after their file was loaded, among those of other files.
    const above = test.parent?.parent && particularsOf(test.parent).context;
    if (above instanceof SuiteContext) this.#file = above.#file;
  }

  get signal() {
    return this.#test.signal;
  }

  get name() {
    return this.#test.name;
  }

  get filePath() {
    return this.#file;
  }

  get fullName() {
    return this.#test.fullName;
  }

  get passed() {
    return Boolean(particularsOf(this.#test).passed) && this.#test.failure === undefined;
  }

  get attempt() {
    return report.attempt ?? 0;
  }

  /** @param {string} message */
  diagnostic(message) {
    this.#test.diagnostics.push(message);
  }

  /** @param {string} message @param {unknown} [data] */
  log(message, data) {
    report.log(this.#test, checkString(message, 'message'), data);
  }
}

class TestContext extends SuiteContext {
  #test;
  #declarations;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /** @param {Test} test @param {Declarations} declarations */
  constructor(test, declarations) {
    super(test);
    this.#test = test;
    this.#declarations = declarations;
  }

  get error() {
    return this.#test.failure ? errorOf(this.#test.failure) : null;
  }

  get tags() {
    return this.#test.tags;
  }

  get workerId() {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  get mock() {
    return (particularsOf(this.#test).mock ??= new (require('internal/test/mock').MockTracker)());
  }

  get assert() {
    const count = () => particularsOf(this.#test).plan?.count();
    return (this.#assert ??= require('internal/test/assertions').assertionsFor(this, count));
  }

  /** @param {unknown} count @param {{ wait?: unknown }} [options] */
  plan(count, options = undefined) {
    const particulars = particularsOf(this.#test);
    if (particulars.plan !== undefined) throw nodeError('ERR_TEST_FAILURE', 'cannot set plan more than once');
    particulars.plan = new (require('internal/test/plan').Plan)(count, options);
  }

  /** @param {unknown} value */
  runOnly(value) {
    this.#declarations.runOnly(this.#test, Boolean(value));
  }

  /** @param {unknown} [message] */
  skip(message) {
    this.#test.skip = (typeof message === 'string' && message) || true;
  }

  /** @param {unknown} [message] */
  todo(message) {
    this.#test.todo = (typeof message === 'string' && message) || true;
  }

  /** @param {unknown} [name] @param {unknown} [options] @param {unknown} [fn] */
  test(name, options, fn) {
    return this.#declarations.subtest(this.#test, [name, options, fn]);
  }

  /** @param {unknown} fn @param {HookOptions} [options] */
  before(fn, options) {
    this.#declarations.hook(this.#test, 'before', fn, options);
  }

  /** @param {unknown} fn @param {HookOptions} [options] */
  after(fn, options) {
    this.#declarations.hook(this.#test, 'after', fn, options);
  }

  /** @param {unknown} fn @param {HookOptions} [options] */
  beforeEach(fn, options) {
    this.#declarations.hook(this.#test, 'beforeEach', fn, options);
  }

  /** @param {unknown} fn @param {HookOptions} [options] */
  afterEach(fn, options) {
    this.#declarations.hook(this.#test, 'afterEach', fn, options);
  }

  /** @param {() => unknown} condition @param {{ interval?: unknown, timeout?: unknown }} [options] */
  waitFor(condition, options = {}) {
    checkFunction(condition, 'condition');
    const { interval = 50, timeout = 1000 } = checkObject(options, 'options');
    const pause = checkNumber(interval, 'options.interval', 0, LONGEST_TIMEOUT);
    return poll(condition, pause, checkNumber(timeout, 'options.timeout', 0, LONGEST_TIMEOUT));
  }
}

/**
 * Calls `condition` until it neither throws nor rejects.
 * @param {() => unknown} condition @param {number} interval @param {number} timeout
 */
function poll(condition, interval, timeout) {
  return new Promise((resolve, reject) => {
    /** @type {{ cause: unknown } | undefined} */
    let last;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let retry;
    let isOver = false;
    const deadline = startDeadline(() => {
      isOver = true;
      clearTimeout(retry);
      reject(Object.assign(new Error('waitFor() timed out'), last));
    }, timeout);
    const attempt = async () => {
      try {
        resolve(await condition());
        clearTimeout(deadline);
      } catch (cause) {
        last = { cause };
        if (!isOver) retry = setTimeout(attempt, interval);
      }
    };
    attempt();
  });
}

module.exports = { SuiteContext, TestContext };
