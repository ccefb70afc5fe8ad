// The order in which jest runs a test and its hooks, and what makes one fail.

const { inspect } = require('util');
const { fullName, hasWork, isThenable, suitesAround } = require('internal/test/layers/declaring');

/** @param {Function} fn @param {object} context @param {TestNode} node @param {number} major */
function invoke(fn, context, node, major) {
  if (fn.length === 0) return fn.call(context);
  return new Promise((resolve, reject) => {
    let isCalled = false;
    const done = (/** @type {unknown} */ reason) => {
      if (isCalled && major >= 27) node.fail('testCodeFailure', new Error('`done` was called more than once'));
      isCalled = true;
      // The function may yet return a promise, which is a fault even if it has called this.
      Promise.resolve().then(() => (reason ? reject(reason instanceof Error ? reason : new Error(`Failed: ${inspect(reason)}`)) : resolve(null)));
    };
    const result = fn.call(context, major < 27 ? Object.assign(done, { fail: (reason = 'done.fail') => done(reason) }) : done);
    if (!isThenable(result)) return;
    result.then(undefined, reject);
    if (major >= 27) reject(new Error('A test or hook cannot both take `done` and return a promise'));
  });
}

/** @param {JestRun} run @param {(test: TestNode) => void} prepare What comes before each try of a test. @returns {TestRules} */
function createRules(run, prepare) {
  const { major } = run.packages;

  /** @param {TestNode} node @param {Step} step @param {object} context @param {string} kind */
  function attempt(node, { fn, timeout: own }, context, kind) {
    const timeout = own || run.timeout;
    const what = `a ${kind === 'hookFailed' ? 'hook' : 'test'}${fn.length > 0 ? ' while waiting for `done()` to be called' : ''}`;
    const timedOut = () => new Error(`Exceeded timeout of ${timeout} ms for ${what}.`);
    return node.step(() => invoke(fn, context, node, major), { timeout, timedOut, kind });
  }

  /** @param {TestNode} node @param {Step} hook @param {object} context */
  async function runHook(node, hook, context) {
    const failure = await attempt(node, hook, context, 'hookFailed');
    if (failure) node.fail(failure.kind, failure.cause);
  }

  /** Before version 27, the hooks that clean up ran last first. @param {unknown[]} hooks */
  const cleanUps = (hooks) => /** @type {Step[]} */ (major < 27 ? hooks.toReversed() : hooks);

  /** @param {TestNode} test */
  async function tryTest(test) {
    const expect = run.packages.expect();
    const own = /** @type {Step & { mustFail?: boolean }} */ (test.data);
    const suites = suitesAround(test);
    const context = {};
    prepare(test);
    expect.setState({ currentTestName: fullName(test, ' ') });
    for (const hook of suites.flatMap(({ hooks }) => /** @type {Step[]} */ (hooks.beforeEach))) {
      if (!test.failure) await runHook(test, hook, context);
    }
    if (!test.failure) {
      const failure = await attempt(test, own, context, 'testCodeFailure');
      if (failure && !own.mustFail) test.fail(failure.kind, failure.cause);
      if (!failure && own.mustFail) test.fail('testCodeFailure', new Error('The test is marked `failing`, but it passed'));
    }
    for (const hook of suites.reverse().flatMap(({ hooks }) => cleanUps(hooks.afterEach))) await runHook(test, hook, context);
    const errors = [...expect.getState().suppressedErrors, ...expect.extractExpectedAssertionsErrors().map(({ error }) => error)];
    expect.setState({ suppressedErrors: [] });
    if (errors.length > 0) test.fail('testCodeFailure', errors[0]);
  }

  return {
    blames: () => 'running',
    async runTest(test) {
      await tryTest(test);
      for (let tries = 0; test.failure && tries < run.retries; tries++) {
        test.failure = undefined;
        await tryTest(test);
      }
    },
    async runSuite(suite) {
      run.hasStarted = true;
      if (!hasWork(suite)) return suite.runChildren();
      for (const hook of /** @type {Step[]} */ (suite.hooks.before)) await runHook(suite, hook, {});
      for (const child of suite.children) child.failure ??= suite.failure;
      await suite.runChildren();
      for (const hook of cleanUps(suite.hooks.after)) await runHook(suite, hook, {});
    },
  };
}

module.exports = { createRules };
