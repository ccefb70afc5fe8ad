// The rules of `node:test`: how a test, a suite and their hooks run, and in which microtask each of them starts.

const { nodeError } = internalBinding('errors');
const { clearTimeout } = internalBinding('timers');
const { isPromise } = internalBinding('types');
const { finish, harness, start } = require('internal/test/harness');
const { HOPS, drive } = require('internal/test/pace');
const { isSelected } = require('internal/test/selection');
const { settings } = require('internal/test/settings');
const { root, startDeadline } = require('internal/test/tree');

/** @template [T=void] @typedef {import('internal/test/pace').Steps<T>} Steps */
/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */
/** @typedef {import('internal/test/tree').Failure} Failure */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/**
 * @typedef {object} Hook
 * @property {HookKind} kind
 * @property {Function} fn
 * @property {number} [timeout]
 * @property {AbortSignal} [signal]
 * @property {Function} inScope Calls in the asynchronous context of the declaration.
 * @property {Promise<Failure | undefined>} [outcome] A `before` hook runs only once.
 */
/**
 * What these rules keep in a test's `data`.
 * @typedef {object} Particulars
 * @property {object} context
 * @property {Function} inScope
 * @property {AbortSignal} [signal]
 * @property {number} [ownTimeout]
 * @property {InstanceType<typeof import('internal/test/plan').Plan>} [plan]
 * @property {InstanceType<typeof import('internal/test/mock').MockTracker>} [mock]
 * @property {{ label: boolean | string, match: unknown }} [expectation] If it is meant to fail, and how.
 * @property {Promise<unknown>} [called] Settles when a suite's function has ended.
 * @property {Promise<unknown>} [built] Settles when those of the suites inside it have too.
 * @property {boolean} [isBuilt]
 * @property {boolean} [runsOnly] Whether only the children marked `only` run.
 * @property {boolean} [holdsOnly] Whether something inside is marked `only`.
 * @property {boolean} [passed]
 */

/** @param {Test} test @returns {Particulars} */
const particularsOf = (test) => test.data;

/**
 * Starts a test's or hook's function, which ends when its promise settles or, if it takes one, when it calls back.
 * @param {Test} test @param {Pick<Hook, 'fn' | 'inScope'>} callee
 * @param {import('internal/test/tree').StepOptions} options
 */
function invoke(test, { fn, inScope }, options) {
  const { context } = particularsOf(test);
  const callBack = () => {
    /** @type {PromiseWithResolvers<void>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    let calls = 0;
    const result = fn.call(context, context, (/** @type {unknown} */ error) => {
      if (++calls === 2) throw failureError('multipleCallbackInvocations', 'callback invoked multiple times');
      return error ? reject(error) : resolve();
    });
    if (!isPromise(result)) return promise;
    promise.catch(() => {});
    const refuse = () => Promise.reject(failureError('callbackAndPromisePresent', BOTH_ENDINGS));
    return result.then(refuse, refuse);
  };
  const call = fn.length === 2 ? callBack : () => fn.call(context, context);
  return /** @type {ReturnType<Test['startStep']>} */ (inScope(() => test.startStep(call, options)));
}

const BOTH_ENDINGS = 'passed a callback but also returned a Promise';

/** A failure that the runner itself throws. @param {string} failureType @param {string} message */
function failureError(failureType, message) {
  return Object.assign(nodeError('ERR_TEST_FAILURE', message), { failureType, cause: message });
}

/** @param {Test} test @param {Failure | undefined} failure */
function record(test, failure) {
  if (failure === undefined) return;
  const { code, failureType, cause } = Object(failure.cause);
  if (code === 'ERR_TEST_FAILURE' && failureType !== undefined) test.fail(failureType, cause);
  else test.failure ??= failure;
}

/** @param {Hook} hook @param {Test} subject @returns {Steps<Failure | undefined>} */
function* runHook(hook, subject) {
  const { kind, signal, timeout = settings.timeout } = hook;
  const failed = (/** @type {unknown} */ cause) => ({
    kind: 'hookFailed',
    cause,
    message: `failed running ${kind} hook`,
  });
  if (signal?.aborted) return failed(signal.reason);
  // Whoever awaits a `before` hook spends the last microtask.
  const awaited = Number(kind === 'before');
  const step = invoke(subject, hook, { timeout, hook: kind });
  if (step.thrown) {
    const isCaughtLater = kind === 'after' || (kind === 'afterEach' && subject.failure === undefined);
    yield HOPS.AFTER_THROWN_HOOK - awaited + Number(isCaughtLater);
    return failed(step.thrown.cause);
  }
  const abort = () => step.end(failed(signal?.reason));
  signal?.addEventListener('abort', abort);
  const failure = /** @type {Failure | undefined} */ (yield step.outcome);
  signal?.removeEventListener('abort', abort);
  yield HOPS.AFTER_HOOK - awaited;
  return failure && failed(failure.cause);
}

/** Starts a `before` hook, unless it has been. @param {Hook} hook @param {Test} owner */
const prepare = (hook, owner) => (hook.outcome ??= drive(runHook(hook, owner)));

/**
 * Runs hooks up to the first that fails, which fails `test`. Returns whether all passed.
 * @param {Hook[]} hooks @param {Test} test @param {Test} [owner] Whose `before` hooks they are.
 * @returns {Steps<boolean>}
 */
function* runHooks(hooks, test, owner = test) {
  let failure;
  for (const hook of hooks) {
    failure = /** @type {Failure | undefined} */ (
      hook.kind === 'before' ? yield prepare(hook, owner) : yield* runHook(hook, test)
    );
    if (failure !== undefined) break;
  }
  test.failure ??= failure;
  if (hooks.length > 0) yield 1;
  return failure === undefined;
}

/** @param {Test} owner @param {Hook} hook */
function addHook(owner, hook) {
  owner.hooks[hook.kind].push(hook);
  // A test, or the file, is under way by the time it can add a hook, so no later moment is still before it.
  if (hook.kind === 'before' && (owner === root || !owner.isSuite)) prepare(hook, owner);
}

/** Runs `steps` within the test's time limit, and until its signal aborts. @param {Test} test @param {Steps} steps */
function* withinLimits(test, steps) {
  const { signal, ownTimeout } = particularsOf(test);
  const timeout = test.isSuite ? ownTimeout : (test.timeout ?? settings.timeout);
  const timer = startDeadline(() => test.cancel('testTimeoutFailure', `test timed out after ${timeout}ms`), timeout);
  const abort = () => test.cancel('testAborted', signal?.reason);
  signal?.addEventListener('abort', abort);
  yield* steps;
  signal?.removeEventListener('abort', abort);
  clearTimeout(timer);
}

/** @param {Test} test @returns {Steps} */
function* runBody(test) {
  const particulars = particularsOf(test);
  const fn = (!test.skip && test.notes.passedOn === undefined && test.fn) || (() => {});
  let hasBeenIdle = false;
  test.onIdle = () => (hasBeenIdle = true);
  test.open();
  const step = invoke(test, { fn, inScope: particulars.inScope }, {});
  if (step.thrown) return record(test, step.thrown);
  record(test, /** @type {Failure | undefined} */ (yield step.outcome));
  yield HOPS.AFTER_BODY + Number(test.failure?.kind === 'uncaughtException');
  if (test.failure === undefined && test.children.length > 0) {
    // Node waits only until the subtests first run out. Any that come later have to be awaited, or are cancelled.
    if (hasBeenIdle) yield 1;
    else yield* test.waitForChildren();
    yield HOPS.AFTER_SUBTESTS;
  }
  const { plan } = particulars;
  if (test.failure !== undefined || plan === undefined || fn !== test.fn) return;
  if (plan.waits) {
    record(test, /** @type {Failure | undefined} */ (yield plan.wait(test)));
    yield HOPS.AFTER_BODY;
  }
  record(test, plan.check());
}

/** Turns the verdict of a test that is meant to fail. @param {Test} test */
function applyExpectation(test) {
  const { failure, skip, notes } = test;
  const { expectation } = particularsOf(test);
  if (expectation === undefined || skip || notes.passedOn !== undefined) return;
  test.failure = undefined;
  if (failure === undefined) return test.fail('expectedFailure', 'test was expected to fail but passed');
  if (expectation.match === undefined) return;
  const rethrow = () => {
    throw failure.cause;
  };
  try {
    Reflect.get(require('assert'), 'throws')(rethrow, expectation.match);
  } catch (error) {
    test.fail('testCodeFailure', error, 'The test failed, but the error did not match the expected validation');
  }
}

/** @param {Test} test @param {Test} parent @returns {Steps} */
function* runTest(test, parent) {
  const particulars = particularsOf(test);
  const ancestors = test.skip || test.notes.passedOn !== undefined ? [] : [root, ...parent.lineage];
  const setUp = ancestors.flatMap(({ hooks }) => hooks.beforeEach);
  if (test.failure === undefined && (yield* runHooks(setUp, test))) {
    yield* withinLimits(test, runBody(test));
    applyExpectation(test);
  }
  particulars.passed = test.failure === undefined;
  const tearDown = ancestors.reverse().flatMap(({ hooks }) => hooks.afterEach);
  yield* runHooks(tearDown, test);
  yield 1;
  yield* runHooks(test.hooks.after, test);
  yield 1;
  particulars.mock?.reset();
}

/** @param {Test} suite @returns {Steps} */
function* runChildren(suite) {
  suite.open();
  const kept = suite.children.filter((child) => !child.isDropped);
  if (kept.length === 0) return void (yield HOPS.AFTER_NO_CHILDREN);
  yield* suite.waitForChildren();
  yield HOPS.AFTER_CHILDREN + Number(kept.at(-1)?.wasQueued);
}

/** @param {Test} suite @returns {Steps} */
function* runSuite(suite) {
  const { before, after } = suite.hooks;
  const hasThrown = suite.failure?.kind === 'testCodeFailure';
  if (suite.failure === undefined) yield* runHooks(before, suite);
  if (before.length === 0) yield 1;
  if (suite.failure === undefined) yield* withinLimits(suite, runChildren(suite));
  if (hasThrown) yield HOPS.AFTER_NO_CHILDREN;
  yield* runHooks(after, suite);
  if (after.length === 0) yield 1;
}

/** @param {Test} test @param {Test} parent */
function isWanted(test, parent) {
  const { runsOnly, holdsOnly } = particularsOf(parent);
  const wantsOnly =
    holdsOnly || (runsOnly && (settings.only || harness.heedsOnly)) || (parent === root && settings.only);
  return (!wantsOnly || test.only || particularsOf(test).holdsOnly) && isSelected(test);
}

const rules = {
  /** @param {Test} test @returns {Steps} */
  *run(test) {
    const { parent = root } = test;
    const particulars = particularsOf(test);
    const { built, called, signal } = particulars;
    if (called) yield called;
    if (built && !particulars.isBuilt) yield built;
    if (test.isDone) return;
    // A suite whose function threw may have lost the tests that would have kept it in.
    test.isDropped = test.failure === undefined && !isWanted(test, parent);
    // A row of tests that are left out takes one microtask in all.
    if (test.isDropped) return void (yield Number(test.wasQueued && !parent.children[test.position - 1]?.isDropped));
    if (signal?.aborted) test.fail('testAborted', signal.reason);
    if (test.failure !== undefined && !test.isSuite) return;
    yield* runHooks(parent.hooks.before, test, parent);
    if (test.isDone) return;
    test.begin();
    yield* test.isSuite ? runSuite(test) : runTest(test, parent);
    if (!test.isIdle) test.cancelChildren();
    test.failWithChildren();
    particulars.passed = test.failure === undefined;
  },
};

/** Calls a suite's function, which declares its children. @param {Test} suite @returns {Steps} */
function* build(suite) {
  const particulars = particularsOf(suite);
  const { context } = particulars;
  const step = suite.startStep(() => suite.skip || suite.fn?.call(context, context));
  particulars.called = step.outcome;
  record(suite, step.thrown ?? /** @type {Failure | undefined} */ (yield step.outcome));
  // Whether a filter keeps a suite is known only when the suites in it have been built too.
  const isFiltered = settings.only || settings.namePatterns.length > 0 || settings.tagFilters.length > 0;
  for (const { built, isBuilt } of suite.children.map(particularsOf)) if (isFiltered && built && !isBuilt) yield built;
  particulars.isBuilt = true;
}

/** @type {Promise<unknown> | undefined} */
let lastHooks;

/** The file's own `after` hooks run once, when its tests first run out. */
function runLastHooks() {
  return (lastHooks ??= drive(runHooks(root.hooks.after, root)));
}

/** @returns {Steps} */
function* whenIdle() {
  yield HOPS.TO_LAST_HOOKS;
  yield runLastHooks();
  if (settings.forceExit && root.isIdle) finish();
}

/** @returns {Steps} */
function* withoutTests() {
  yield HOPS.TO_LAST_HOOKS_AT_EXIT;
  yield runLastHooks();
}

/** Lets the file's tests start, once the rest of it has been declared. @returns {Steps} */
function* openRoot() {
  harness.isDeclaring = true;
  yield HOPS.TO_FIRST_TEST;
  harness.isDeclaring = false;
  const suites = root.children.filter((child) => child.isSuite);
  if (suites.length > 0) {
    const unbuilt = () => suites.map(particularsOf).find(({ isBuilt }) => !isBuilt);
    do yield unbuilt()?.built ?? 1;
    while (unbuilt());
    yield HOPS.AFTER_FIRST_SUITES;
  }
  root.open();
}

/** Puts the file under these rules, at its first declaration. @param {object} context */
function takeCharge(context) {
  root.data = { context, inScope: (/** @type {() => unknown} */ fn) => fn() };
  start();
  harness.cleanUp = () => lastHooks ?? drive(withoutTests());
  root.onIdle = () => void drive(whenIdle());
  if (!harness.isLoading) drive(openRoot());
}

module.exports = { addHook, build, particularsOf, rules, takeCharge };
