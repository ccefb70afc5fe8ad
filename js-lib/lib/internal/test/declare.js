// Reads the arguments of `test`, `suite` and the hooks, and puts what they declare in the tree.

const { AsyncLocalStorage } = require('async_hooks');
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkAbortSignal, checkNumber, checkUint32 } = internalBinding('validate');
const { SuiteContext, TestContext } = require('internal/test/context');
const { harness } = require('internal/test/harness');
const { drive } = require('internal/test/pace');
const { addHook, build, particularsOf, rules, takeCharge } = require('internal/test/rules');
const { settings } = require('internal/test/settings');
const { LONGEST_TIMEOUT, Test, current, root } = require('internal/test/tree');

/** @typedef {InstanceType<typeof Test>} Node */
/**
 * @typedef {{ skip?: unknown, todo?: unknown, only?: unknown, plan?: unknown, timeout?: unknown, concurrency?: unknown,
 *   signal?: AbortSignal, tags?: unknown, expectFailure?: unknown }} Options
 */

const NEEDS_FLAG = "'only' and 'runOnly' require the --test-only command-line option.";
const TOO_LATE = 'test could not be started because its parent finished';

/** @param {unknown} timeout */
function checkTimeout(timeout) {
  if (timeout == null) return undefined;
  return timeout === Infinity ? timeout : checkNumber(timeout, 'options.timeout', 0, LONGEST_TIMEOUT);
}

/** @param {unknown} concurrency */
function checkConcurrency(concurrency) {
  if (concurrency == null) return undefined;
  if (typeof concurrency === 'boolean') return concurrency ? Infinity : 1;
  if (typeof concurrency === 'number') return checkUint32(concurrency, 'options.concurrency', 1);
  throw invalidArgType('options.concurrency', ['boolean', 'number'], concurrency);
}

/** An option that is a reason, or just set. @param {unknown} option */
const reasonOf = (option) => (typeof option === 'string' ? option || true : option !== undefined && option !== false);

/** @param {unknown} option @returns {{ label: boolean | string, match: unknown } | undefined} */
function expectationOf(option) {
  if (!option) return undefined;
  if (typeof option !== 'object' && typeof option !== 'function') return { label: reasonOf(option), match: undefined };
  if (typeof option === 'function' || option instanceof RegExp || option instanceof Error)
    return { label: true, match: option };
  const keys = Object.keys(option);
  if (keys.length === 0) throw invalidArgValue('options.expectFailure', option, 'must not be an empty object');
  if (keys.some((key) => key !== 'label' && key !== 'match')) return { label: true, match: option };
  return { label: Reflect.get(option, 'label') || true, match: Reflect.get(option, 'match') };
}

/** The test in which a declaration is made. The first one starts the run. */
function scope() {
  if (root.data === undefined) takeCharge(new TestContext(root, declarations));
  return current();
}

/** Heeds an `only`, or says why not. @param {Node} test */
function markOnly(test) {
  if (!settings.only && !harness.heedsOnly) return void test.diagnostics.push(NEEDS_FLAG);
  for (let above = test.parent; above?.isSuite; above = above.parent) particularsOf(above).holdsOnly = true;
}

/**
 * @param {Node} given The parent.
 * @param {boolean} isSuite
 * @param {unknown[]} args `[name][, options][, fn]`
 * @param {Options} [preset]
 */
function declare(given, isSuite, args, preset) {
  const fn = args.find((arg) => typeof arg === 'function');
  /** @type {Options} */
  const options = { ...args.find((arg) => typeof arg === 'object'), ...preset };
  const parent = given.isDone ? root : given;
  const timeout = checkTimeout(options.timeout);
  const test = new Test(parent, {
    name: (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>',
    isSuite,
    fn,
    skip: reasonOf(options.skip),
    todo: reasonOf(options.todo) || Boolean(parent.todo),
    only: Boolean(options.only),
    timeout,
    concurrency: checkConcurrency(options.concurrency),
    tags: options.tags === undefined ? undefined : require('internal/test/tags').checkTags(options.tags),
    failure: given.isDone ? { kind: 'parentAlreadyFinished', cause: TOO_LATE } : undefined,
    rules,
  });
  const inherited = parent.isSuite ? particularsOf(parent).expectation : undefined;
  const expectation = expectationOf(options.expectFailure) ?? inherited;
  /** @type {import('internal/test/rules').Particulars} */
  const particulars = (test.data = {
    context: new (isSuite ? SuiteContext : TestContext)(test, declarations),
    inScope: AsyncLocalStorage.snapshot(),
    signal: checkAbortSignal(options.signal, 'options.signal'),
    ownTimeout: timeout,
    plan: options.plan === undefined || isSuite ? undefined : new (require('internal/test/plan').Plan)(options.plan),
    expectation,
  });
  if (!isSuite) test.notes.expectFailure = expectation?.label;
  if (test.only) markOnly(test);
  if (settings.rerunFile !== undefined) require('internal/test/rerun').recall(test);
  particularsOf(parent).plan?.count();
  if (isSuite) particulars.built = drive(build(test));
  return parent.adopt(test);
}

/** Settles one microtask after the test has, or two if it had to queue at the top level. @param {Node} test */
async function afterFinishing(test) {
  await test.finished;
  if (test.wasQueued && test.parent === root) await undefined;
}

/** What `test()` and `suite()` do. @param {boolean} isSuite @param {unknown[]} args @param {Options} [preset] */
function declareHere(isSuite, args, preset) {
  const test = declare(scope(), isSuite, args, preset);
  return test.parent !== root && test.parent?.isSuite ? Promise.resolve() : afterFinishing(test);
}

/**
 * @param {Node} owner @param {import('internal/test/rules').HookKind} kind @param {unknown} fn
 * @param {{ timeout?: unknown, signal?: AbortSignal }} [options]
 */
function declareHook(owner, kind, fn, options) {
  addHook(owner, {
    kind,
    fn: typeof fn === 'function' ? fn : () => {},
    timeout: checkTimeout(options?.timeout),
    signal: checkAbortSignal(options?.signal, 'options.signal'),
    inScope: AsyncLocalStorage.snapshot(),
  });
}

/** What a context needs of this file. */
const declarations = {
  hook: declareHook,
  /** @param {Node} parent @param {unknown[]} args */
  subtest(parent, args) {
    const test = declare(parent, false, args);
    return test.wasQueued ? afterFinishing(test) : test.finished;
  },
  /** @param {Node} test @param {boolean} isOn */
  runOnly(test, isOn) {
    particularsOf(test).runsOnly = isOn;
    if (isOn && !settings.only && !harness.heedsOnly) test.diagnostics.push(NEEDS_FLAG);
  },
};

module.exports = { checkConcurrency, checkTimeout, declarations, declareHere, declareHook, scope };
