// The one tree of tests and suites. It keeps the queue, the time limits and the verdicts. What a test and its hooks
// consist of is left to its rules: those of `node:test`, or those of a layer for another runner's files.

const { AsyncLocalStorage } = require('async_hooks');
const { setTimeout, clearTimeout } = internalBinding('timers');
const { callerPosition, isRepeatable, noteDeadline } = internalBinding('util');
const { drive } = require('internal/test/pace');
const { Report } = require('internal/test/report');
const { isSelected } = require('internal/test/selection');
const { settings, shuffle } = require('internal/test/settings');

/** @template [T=void] @typedef {import('internal/test/pace').Steps<T>} Steps */
/** @typedef {{ kind: string, cause: unknown, message?: string }} Failure */
/** @typedef {[file: string, line: number, column: number]} Location */
/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {boolean} [isSuite]
 * @property {Function} [fn]
 * @property {boolean | string} [skip]
 * @property {boolean | string} [todo]
 * @property {boolean} [only]
 * @property {boolean} [isSerial] Whether it runs alone, whatever its parent's concurrency.
 * @property {number} [timeout]
 * @property {number} [concurrency]
 * @property {string[]} [tags]
 * @property {Location} [location] The innermost frame of the user's, unless given.
 * @property {unknown} [data] For the rules to keep what they like.
 * @property {Failure} [failure] Why it cannot run.
 * @property {Rules} [rules] Its parent's, unless given.
 */
/**
 * A layer's rules. They are not asked about a test that is skipped, left out or failed already.
 * @typedef {object} LayerRules
 * @property {(test: Test) => Promise<void>} runTest
 * @property {(suite: Test) => Promise<void>} runSuite It is to call `suite.runChildren()`.
 * @property {(kind: string) => 'running' | 'run' | 'nothing'} blames What an uncaught exception or unhandled rejection
 *   fails: the step that is running, whoever caused it; the run, but no test; or nothing at all.
 */
/** @typedef {LayerRules | { run(test: Test): Steps, blames?: undefined }} Rules */
/** @typedef {{ timeout?: number, timedOut?: () => unknown, kind?: string, hook?: string }} StepOptions */

const LONGEST_TIMEOUT = 2 ** 31 - 1;
const CANCELLED = 'test did not finish before its parent and was cancelled';
/** @type {readonly string[]} */
const NO_TAGS = Object.freeze([]);

/** The step whose function, or something that it started, is running. */
const running = new AsyncLocalStorage();
/** Oldest first. @type {Set<Step>} */
const unfinishedSteps = new Set();
const report = new Report();
let nextId = 0;

/** A real timer for a limit of the runner's own, if there is a limit. @param {() => void} expire */
function startDeadline(expire, milliseconds = Infinity) {
  if (!(milliseconds <= LONGEST_TIMEOUT)) return undefined;
  if (isRepeatable) noteDeadline();
  return setTimeout(expire, milliseconds);
}

/** One call of a function of the user's, until its promise settles or something cuts it short. */
class Step {
  /** @type {PromiseWithResolvers<Failure | undefined>} */
  #outcome = Promise.withResolvers();
  /** @type {ReturnType<typeof startDeadline>} */
  #timer;
  /** Why the function threw, if it did so at once. @type {Failure | undefined} */
  thrown;

  /** @param {Test} test @param {() => unknown} fn @param {StepOptions} options */
  constructor(test, fn, options) {
    this.test = test;
    this.options = options;
    this.outcome = this.#outcome.promise;
    unfinishedSteps.add(this);
    this.retime(options.timeout);
    const kind = options.kind ?? 'testCodeFailure';
    try {
      this.#follow(running.run(this, fn), kind);
    } catch (cause) {
      this.end((this.thrown = { kind, cause }));
    }
  }

  /** @param {unknown} result @param {string} kind */
  async #follow(result, kind) {
    try {
      await result;
      this.end();
    } catch (cause) {
      this.end({ kind, cause });
    }
  }

  /** @param {number} [milliseconds] */
  retime(milliseconds) {
    clearTimeout(this.#timer);
    const { timedOut = () => `test timed out after ${milliseconds}ms` } = this.options;
    const expire = () => this.end({ kind: 'testTimeoutFailure', cause: timedOut() });
    this.#timer = startDeadline(expire, milliseconds || Infinity);
  }

  /** Returns whether it was still unfinished. @param {Failure} [failure] */
  end(failure) {
    clearTimeout(this.#timer);
    this.#outcome.resolve(failure);
    return unfinishedSteps.delete(this);
  }
}

class Test {
  id = nextId++;
  /** @type {Test[]} */
  children = [];
  /** What these hold is up to the rules. @type {Record<'before' | 'after' | 'beforeEach' | 'afterEach', any[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** More for the event that gives its verdict. @type {{ expectFailure?: boolean | string, passedOn?: number }} */
  notes = {};
  /** From the outermost test to this one, without the root. @type {Test[]} */
  lineage = [];
  tags = NO_TAGS;
  concurrency = 1;
  /** Its index among its parent's children. */
  position = 0;
  duration = 0;
  isDone = false;
  /** Left out by a filter, and not mentioned in the report. */
  isDropped = false;
  /** Whether it had to wait for its turn. */
  wasQueued = true;
  /** Called each time that the last of the children ends. @type {(() => void) | undefined} */
  onIdle;
  /** @type {PromiseWithResolvers<void>} */
  #finished = Promise.withResolvers();
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {number | undefined} */
  #startTime;
  /** Whether children start as soon as there is room. */
  #isOpen = false;
  #isStarting = false;
  #startedChildren = 0;
  /** @type {Set<Test>} */
  #activeChildren = new Set();

  /** @param {Test | undefined} parent @param {Declaration} declaration */
  constructor(parent, declaration) {
    this.parent = parent;
    this.name = declaration.name;
    this.isSuite = declaration.isSuite ?? false;
    this.fn = declaration.fn;
    this.skip = declaration.skip || false;
    this.todo = declaration.todo || false;
    this.only = declaration.only ?? false;
    this.isSerial = declaration.isSerial ?? false;
    /** @type {number | undefined} */
    this.timeout = declaration.timeout ?? parent?.timeout;
    this.concurrency = declaration.concurrency ?? parent?.concurrency ?? 1;
    const inherited = parent?.tags ?? NO_TAGS;
    this.tags = declaration.tags ? Object.freeze([...new Set([...inherited, ...declaration.tags])]) : inherited;
    this.location = declaration.location ?? (parent && userLocation());
    /** @type {any} */
    this.data = declaration.data;
    this.failure = declaration.failure;
    /** @type {Rules | undefined} */
    this.rules = declaration.rules ?? parent?.rules;
    if (parent !== undefined) this.lineage = [...parent.lineage, this];
  }

  get fullName() {
    return this.parent === undefined ? this.name : this.lineage.map(({ name }) => name).join(' > ');
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  get finished() {
    return this.#finished.promise;
  }

  /** Whether every child has ended. */
  get isIdle() {
    return this.#activeChildren.size === 0 && this.#startedChildren === this.children.length;
  }

  /** Adds a child, which starts when its turn comes. @param {Declaration} declaration */
  add(declaration) {
    return this.adopt(new Test(this, declaration));
  }

  /** @param {Test} child One that was made with this as its parent. */
  adopt(child) {
    child.position = this.children.push(child) - 1;
    if (this === root || this.#isOpen) report.enqueued(child);
    child.wasQueued = !this.#isOpen || this.#activeChildren.size >= this.concurrency;
    this.#startChildren();
    return child;
  }

  /** Only the first failure is kept. @param {string} kind @param {unknown} cause @param {string} [message] */
  fail(kind, cause, message) {
    this.failure ??= { kind, cause, message };
  }

  /** Calls `fn` as a part of this test. @param {() => unknown} fn @param {StepOptions} [options] */
  startStep(fn, options = {}) {
    return new Step(this, fn, options);
  }

  /**
   * The same, for its failure alone, which is not recorded.
   * @param {() => unknown} fn @param {StepOptions} [options]
   */
  step(fn, options) {
    return this.startStep(fn, options).outcome;
  }

  /** Starts the time limit of the running step afresh. @param {number} milliseconds */
  retime(milliseconds) {
    for (const step of unfinishedSteps) if (step.test === this) step.retime(milliseconds);
  }

  /** Fails the test without waiting for its function or its children. @param {string} kind @param {unknown} cause */
  cancel(kind, cause) {
    if (this.isDone) return;
    this.fail(kind, cause);
    this.#controller?.abort();
    for (const step of unfinishedSteps) if (step.test === this) step.end(this.failure);
    this.cancelChildren();
  }

  cancelChildren() {
    this.#isOpen = false;
    this.#startedChildren = this.children.length;
    for (const child of this.children) {
      if (child.#startTime === undefined && !isSelected(child)) child.isDropped = true;
      child.cancel('cancelledByParent', CANCELLED);
      child.#finish();
    }
  }

  /** Lets the children start, now and as they are added. */
  open() {
    if (this.#isOpen) return;
    this.#isOpen = true;
    if (settings.seed !== undefined && this.#startedChildren === 0) shuffle(this.children, settings.seed + this.id);
    if (this !== root) for (const child of this.children) report.enqueued(child);
    for (const [position, child] of this.children.entries()) {
      child.position = position;
      child.wasQueued = position >= this.concurrency;
    }
    this.#startChildren();
  }

  /** Takes one microtask beyond the end of the last child. @returns {Steps} */
  *waitForChildren() {
    do yield this.children.findLast((child) => !child.isDone)?.finished ?? 1;
    while (!this.isIdle);
  }

  failWithChildren() {
    const failed = this.children.filter((child) => child.failure && !child.todo && !child.isDropped).length;
    if (failed > 0 && this !== root) this.fail('subtestsFailed', `${failed} subtest${failed > 1 ? 's' : ''} failed`);
  }

  /** Runs the children, and fails if one does. */
  async runChildren() {
    this.open();
    await drive(this.waitForChildren());
    this.failWithChildren();
  }

  /** Marks the moment from which what happens belongs to this test. */
  begin() {
    if (this.#startTime !== undefined) return;
    report.began(this);
    this.#startTime = Report.now();
  }

  #startChildren() {
    // A child may end at once, and so come back here.
    if (this.#isStarting) return;
    this.#isStarting = true;
    while (this.#isOpen && this.#startedChildren < this.children.length) {
      const child = this.children[this.#startedChildren];
      const [other] = this.#activeChildren;
      if (this.#activeChildren.size >= this.concurrency || (other && (other.isSerial || child.isSerial))) break;
      this.#startedChildren++;
      this.#activeChildren.add(child);
      drive(child.#run());
    }
    this.#isStarting = false;
  }

  /** @returns {Steps} */
  *#run() {
    const { rules } = this;
    report.dequeued(this);
    if (rules && 'run' in rules) yield* rules.run(this);
    else if (isSelected(this)) yield this.#runByLayer(rules);
    else this.isDropped = true;
    this.#finish();
  }

  /** @param {LayerRules | undefined} rules */
  async #runByLayer(rules) {
    this.begin();
    if (rules && !this.skip && this.failure === undefined && (this.isSuite || this.fn || !this.todo)) {
      try {
        await (this.isSuite ? rules.runSuite(this) : rules.runTest(this));
      } catch (error) {
        this.fail('testCodeFailure', error);
      }
    }
    if (this.isIdle) return;
    // The rules have passed over the children, which share the suite's fate.
    for (const child of this.children) {
      if (this.failure === undefined) child.skip ||= this.skip || true;
      else if (!child.skip && !child.todo) child.failure ??= this.failure;
    }
    await this.runChildren();
  }

  #finish() {
    const { parent } = this;
    if (this.isDone || parent === undefined) return;
    if (!this.isIdle) this.cancelChildren();
    if (this.#startTime !== undefined) this.duration ||= Report.now() - this.#startTime;
    if (!this.isDropped) this.begin();
    this.isDone = true;
    this.#controller?.abort();
    report.ended(this, root);
    parent.#activeChildren.delete(this);
    parent.#startChildren();
    if (parent.isIdle) parent.onIdle?.();
    this.#finished.resolve();
  }
}

/** @type {Map<string, ReturnType<Bindings['module']['parseSourceMap']> | undefined>} */
const sourceMaps = new Map();

/** @param {string} name */
function sourceMapOf(name) {
  const { mapsSources, parseSourceMap } = internalBinding('module');
  if (!sourceMaps.has(name) && mapsSources()) {
    const payload = require('module').findSourceMap(name)?.payload;
    sourceMaps.set(name, payload && parseSourceMap(payload));
  }
  return sourceMaps.get(name);
}

/**
 * Where the innermost frame of the user's stands, in the original source if source maps are on.
 * @returns {Location | undefined}
 */
function userLocation() {
  const position = callerPosition();
  if (position === undefined) return undefined;
  const [name, line, column] = position;
  const { fileURLToPath } = internalBinding('url');
  const toPath = (/** @type {string} */ url) => (url.startsWith('file:') ? fileURLToPath(url) : url);
  const entry = sourceMapOf(name)?.find(line - 1, column - 1);
  if (entry?.originalSource === undefined) return [toPath(name), line, column];
  return [toPath(entry.originalSource), entry.originalLine + 1, entry.originalColumn + 1];
}

const root = new Test(undefined, { name: '<root>', isSuite: true });

function currentStep() {
  const step = running.getStore();
  return step instanceof Step ? step : undefined;
}

/** The test or suite whose function, or something that it started, is running. */
const current = () => currentStep()?.test ?? root;

/** The unfinished step that started last. */
const latestStep = () => [...unfinishedSteps].at(-1);

module.exports = { LONGEST_TIMEOUT, Test, current, currentStep, latestStep, report, root, startDeadline };
