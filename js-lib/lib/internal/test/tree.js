// Tests and suites, and the order in which they and their hooks run.

const { AsyncLocalStorage } = require('async_hooks');
const { nodeError } = internalBinding('errors');
const { checkFunction, checkNumber } = internalBinding('validate');
const { SuiteContext, TestContext } = require('internal/test/context');
const { Report } = require('internal/test/report');

/** The test or suite whose function, or something that it started, is running. */
const running = new AsyncLocalStorage();
const { flag } = internalBinding('process');

/**
 * @typedef {{ kind: string, cause: unknown }} Failure
 * @typedef {{ skip?: boolean | string, todo?: boolean | string, only?: boolean, plan?: number, timeout?: number,
 *   concurrency?: number | boolean, signal?: AbortSignal }} Options
 */

/**
 * Calls a test or hook, which ends when its promise settles or, if it takes one, when it calls its callback.
 * @param {Function} fn
 * @param {object} context
 */
function invoke(fn, context) {
  if (fn.length < 2) return fn.call(context, context);
  return new Promise((resolve, reject) => {
    const result = fn.call(context, context, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(null)));
    if (result instanceof Promise)
      reject(nodeError('ERR_TEST_FAILURE', 'passed a callback but also returned a Promise'));
  });
}

/** @param {string} name A flag whose value is a pattern, bare or as `/pattern/flags`. */
function patternOf(name) {
  const text = flag(name);
  if (typeof text !== 'string') return undefined;
  const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  return new RegExp(source, flags);
}

const wantedNames = patternOf('--test-name-pattern');
const unwantedNames = patternOf('--test-skip-pattern');

class Test {
  /** @type {Test | undefined} */
  parent;
  /** @type {Test[]} */
  children = [];
  /** @type {Record<string, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {Failure | undefined} */
  failure;
  /** @type {number | undefined} */
  plan;
  assertions = 0;
  duration = 0;
  isDone = false;
  /** Left out by a filter, and not mentioned in the report. */
  isDropped = false;
  /** How many of the children the report has dealt with. */
  reported = 0;
  /** Whether only the children marked `only` run. */
  runsOnly = false;
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {InstanceType<typeof import('internal/test/mock').MockTracker> | undefined} */
  #mock;
  #started = 0;
  #active = 0;
  /** Children start only once a suite's turn has come. */
  #isOpen = false;
  /** @type {Promise<unknown> | undefined} */
  #prepared;
  /** @type {PromiseWithResolvers<void>} */
  #finished = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #interrupted = Promise.withResolvers();
  /** @type {Promise<void> | undefined} */
  #built;

  /**
   * @param {boolean} isSuite
   * @param {unknown[]} args `[name][, options][, fn]`
   * @param {object} [preset]
   */
  constructor(isSuite, args, preset) {
    /** @type {Options} */
    const options = { ...args.find((arg) => typeof arg === 'object'), ...preset };
    this.isSuite = isSuite;
    this.fn = args.find((arg) => typeof arg === 'function');
    this.name = (typeof args[0] === 'string' && args[0]) || this.fn?.name || '<anonymous>';
    this.skip = options.skip || false;
    this.todo = options.todo || false;
    this.only = Boolean(options.only);
    this.plan = options.plan;
    this.timeout = options.timeout == null ? undefined : checkNumber(options.timeout, 'options.timeout', 0);
    this.concurrency =
      options.concurrency === true ? Infinity : options.concurrency === false ? 1 : options.concurrency;
    this.location = internalBinding('util').callerPosition();
    this.context = isSuite ? new SuiteContext(this) : new TestContext(this, (sub) => new Test(false, sub));
    options.signal?.addEventListener('abort', () => this.interrupt('testAborted', options.signal?.reason), {
      once: true,
    });
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  get mock() {
    return (this.#mock ??= new (require('internal/test/mock').MockTracker)());
  }

  /** @returns {Test[]} From the outermost test to this one. */
  get lineage() {
    return this.parent === undefined ? [] : [...this.parent.lineage, this];
  }

  /** @param {string} kind @param {Function} fn */
  addHook(kind, fn) {
    checkFunction(fn, 'hook');
    // A test is under way by the time it can add a hook, so there is no later moment that is still before it.
    if (kind === 'before' && !this.isSuite) this.#prepared = Promise.all([this.#prepared, this.#runHooks([fn], this)]);
    else this.hooks[kind].push(fn);
  }

  /** @param {Test} child */
  add(child) {
    child.parent = this.isDone ? root : this;
    child.timeout ??= this.timeout;
    child.concurrency ??= this.concurrency;
    if (this.isDone) child.fail('parentAlreadyFinished', 'test could not be started because its parent finished');
    child.parent.children.push(child);
    if (child.isSuite && !child.skip)
      child.#built = child.#attempt(() => running.run(child, () => child.fn?.call(child.context, child.context)));
    if (child.parent === root) watchProcess();
    // At the top level, the rest of the file is declared before anything starts.
    if (child.parent === root) queueMicrotask(() => root.#startChildren());
    else this.#startChildren();
    return this.isSuite && this !== root ? Promise.resolve() : child.#finished.promise;
  }

  /** Only the first failure is kept. @param {string} kind @param {unknown} cause */
  fail(kind, cause) {
    this.failure ??= { kind, cause };
  }

  /** Fails the test without waiting for its function. @param {string} kind @param {unknown} cause */
  interrupt(kind, cause) {
    if (this.isDone) return;
    this.fail(kind, cause);
    this.#interrupted.resolve();
    for (const child of this.children)
      child.interrupt('cancelledByParent', 'test did not finish before its parent and was cancelled');
  }

  /** @returns {boolean} */
  #isSelected() {
    const names = this.lineage.map(({ name }) => name);
    /** @param {RegExp} pattern */
    const matches = (pattern) => [...names, names.join(' ')].some((name) => pattern.test(name));
    if (unwantedNames && matches(unwantedNames)) return false;
    const wantsOnly = this.parent?.runsOnly || (flag('--test-only') && !this.lineage.some(({ only }) => only));
    if ((!wantsOnly || this.only) && (!wantedNames || matches(wantedNames))) return true;
    return this.children.some((child) => child.#isSelected());
  }

  #startChildren() {
    if (!this.#isOpen && this !== root) return;
    while (this.#active < (this.concurrency ?? 1) && this.#started < this.children.length) {
      const child = this.children[this.#started++];
      this.#active++;
      child.#run().then(() => {
        this.#active--;
        child.#finished.resolve();
        this.#startChildren();
      });
    }
  }

  /** @param {() => unknown} step @param {string} [kind] */
  async #attempt(step, kind = 'testCodeFailure') {
    try {
      await Promise.race([step(), this.#interrupted.promise]);
    } catch (error) {
      this.fail(kind, error);
    }
  }

  /** @param {Function[]} hooks @param {Test} subject */
  async #runHooks(hooks, subject) {
    for (const hook of hooks)
      await subject.#attempt(() => running.run(subject, invoke, hook, subject.context), 'hookFailed');
  }

  async #run() {
    if (!this.#isSelected()) {
      this.isDone = this.isDropped = true;
      return;
    }
    const start = performance.now();
    if (!this.skip && this.failure === undefined) await this.#runWithHooks();
    this.duration = performance.now() - start;
    this.isDone = true;
    this.#mock?.reset();
    this.#controller?.abort();
    report.update(root);
  }

  async #runWithHooks() {
    const { parent = root } = this;
    const ancestors = this.isSuite ? [] : [root, ...parent.lineage];
    if (parent.hooks.before.length > 0) parent.#prepared ??= this.#runHooks(parent.hooks.before, parent);
    if (parent.#prepared !== undefined) await parent.#prepared;
    if (parent.failure?.kind === 'hookFailed') this.fail('hookFailed', parent.failure.cause);
    const setUp = ancestors.flatMap(({ hooks }) => hooks.beforeEach);
    if (setUp.length > 0) await this.#runHooks(setUp, this);
    if (this.failure === undefined) await this.#runBody();
    if (this.plan !== undefined && this.plan !== this.assertions) {
      this.fail('testCodeFailure', `plan expected ${this.plan} assertions but received ${this.assertions}`);
    }
    await this.#runHooks(
      ancestors.reverse().flatMap(({ hooks }) => hooks.afterEach),
      this,
    );
    await this.#runHooks(this.hooks.after, this);
  }

  async #runBody() {
    const timedOut = () => this.interrupt('testTimeoutFailure', `test timed out after ${this.timeout}ms`);
    const timer = this.isSuite || !((this.timeout ?? Infinity) < 2 ** 31) ? undefined : setTimeout(timedOut, this.timeout);
    await this.#built;
    this.#isOpen = true;
    this.#startChildren();
    if (!this.isSuite && this.fn) await this.#attempt(() => running.run(this, invoke, this.fn, this.context));
    for (const child of this.children) await child.#finished.promise;
    clearTimeout(timer);
    const failed = this.children.filter((child) => child.failure && !child.todo).length;
    if (failed > 0) this.fail('subtestsFailed', `${failed} subtest${failed > 1 ? 's' : ''} failed`);
  }

  /** Called each time the loop runs dry: ends what can no longer end by itself, then the run. */
  async windUp() {
    const stuck = this.children.find((child) => !child.isDone);
    if (stuck !== undefined) {
      stuck.interrupt(
        'cancelledByParent',
        'Promise resolution is still pending but the event loop has already resolved',
      );
      setImmediate(() => {});
    } else if (!this.isDone) {
      this.isDone = true;
      await this.#runHooks(this.hooks.after, this);
      report.finish(this);
    }
  }
}

const root = new Test(true, [
  '<root>',
  { timeout: flag('--test-timeout') ? Number(flag('--test-timeout')) : undefined },
]);
const report = new Report();
let isWatching = false;

/** @returns {Test} */
function current() {
  const test = running.getStore();
  return test instanceof Test ? test : root;
}

/**
 * An error that nothing catches fails the test that caused it, rather than ending the run.
 * @param {string} kind
 * @returns {(error: unknown) => void}
 */
function blame(kind) {
  return (error) => {
    const culprit = current();
    if (culprit !== root && !culprit.isDone) culprit.interrupt(kind, error);
    else report.stray(culprit === root ? undefined : culprit, kind, error);
  };
}

function watchProcess() {
  if (isWatching) return;
  isWatching = true;
  process.on('uncaughtException', blame('uncaughtException'));
  process.on('unhandledRejection', blame('unhandledRejection'));
  process.on('beforeExit', () => root.windUp());
}

module.exports = { Test, current, root };
