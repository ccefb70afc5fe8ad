// The order in which vitest runs a test and its hooks, and what makes one fail.

const { defaultTimeout, hasWork, suitesAround } = require('internal/test/layers/declaring');
const { namesTakenBy, provideFixtures } = require('internal/test/layers/vitest/fixtures');
const { SKIPPED, createTask, suiteOf } = require('internal/test/layers/vitest/task');

/** @param {TestNode} node @param {() => unknown} fn @param {number | undefined} timeout @param {'Test' | 'Hook'} what */
async function step(node, fn, timeout, what) {
  const timedOut = () => new Error(`${what} timed out in ${timeout}ms.`);
  const failure = await node.step(fn, { timeout, timedOut, kind: what === 'Hook' ? 'hookFailed' : 'testCodeFailure' });
  if (failure && failure.cause !== SKIPPED) node.fail(failure.kind, failure.cause);
}

/**
 * Calls `inner` from inside some `aroundEach` or `aroundAll` hooks, the first of them outermost.
 * @param {TestNode} node @param {Step[]} hooks @param {object} argument @param {() => Promise<void>} inner @returns {Promise<void>}
 */
function surround(node, [hook, ...others], argument, inner) {
  if (!hook) return inner();
  const call = async () => {
    /** @type {Promise<void> | undefined} */
    let running;
    await hook.fn(() => (running ??= surround(node, others, argument, inner)), argument);
    if (!running) throw new Error('The hook did not call the function that it was given');
    await running;
  };
  return step(node, call, undefined, 'Hook');
}

/** @param {TestNode} suite @param {'aroundAll' | 'aroundEach'} kind */
const aroundHooks = (suite, kind) => /** @type {VitestHooks} */ (suite.hooks)[kind] ?? [];

/** Fails a test that made fewer or more assertions than it announced. @param {VitestExpect} expect */
function checkCount(expect) {
  const state = expect.getState();
  const { assertionCalls: made, expectedAssertionsNumber: announced } = state;
  if (announced != null && made !== announced) throw state.expectedAssertionsNumberErrorGen();
  if (state.isExpectingAssertions && made === 0) throw state.isExpectingAssertionsError;
}

/**
 * @param {VitestSettings} settings
 * @param {VitestPackage} vitest
 * @param {VitestFile} file
 * @param {(test: TestNode, task: VitestTask) => void} prepare What comes before each try of a test.
 * @returns {TestRules}
 */
function createRules({ config }, vitest, file, prepare) {
  const hookTimeout = Number(config.hookTimeout);
  /** What takes down the fixtures that the file's tests share. @type {Function[]} */
  const sharedCleanUps = [];
  /** @template T @param {T[]} hooks */
  const unwound = (hooks) => (config.sequence.hooks === 'stack' ? hooks.toReversed() : hooks);

  /**
   * Runs hooks until one fails. One that returns a function leaves it in `cleanUps`.
   * @param {TestNode} node @param {unknown[]} hooks @param {(fn: Function) => unknown} call @param {Function[]} [cleanUps]
   */
  async function runHooks(node, hooks, call, cleanUps) {
    for (const { fn, timeout } of /** @type {Step[]} */ (hooks)) {
      if (cleanUps && (node.failure || node.skip)) return;
      const run = async () => {
        const result = await call(fn);
        if (typeof result === 'function') cleanUps?.push(result);
      };
      await step(node, run, timeout, 'Hook');
    }
  }

  /** @param {TestNode} node @param {Function[]} functions @param {unknown} [argument] */
  async function cleanUp(node, functions, argument) {
    for (const fn of functions) await step(node, () => fn(argument), hookTimeout, 'Hook');
  }

  /** @param {TestNode} test */
  function tryTest(test) {
    const task = createTask(test, file, vitest);
    prepare(test, task);
    const hooks = suitesAround(test).flatMap((suite) => aroundHooks(suite, 'aroundEach'));
    return surround(test, hooks, task.context, () => runWithHooks(test, task));
  }

  /** @param {TestNode} suite */
  async function runSuiteWithHooks(suite) {
    /** @type {Function[]} */
    const cleanUps = [];
    const call = (/** @type {Function} */ fn) => fn(suiteOf(suite, file));
    await runHooks(suite, suite.hooks.before, call, cleanUps);
    for (const child of suite.children) child.skip ||= suite.failure ? 'a beforeAll hook failed' : false;
    await suite.runChildren();
    await runHooks(suite, unwound(suite.hooks.after), call);
    await cleanUp(suite, [...unwound(cleanUps), ...(suite.parent ? [] : sharedCleanUps.reverse())]);
  }

  /** @param {TestNode} test @param {VitestTask} task */
  async function runWithHooks(test, task) {
    const { timeout, fixtures, needs } = /** @type {VitestMarks} */ (test.data);
    const { context } = task;
    const suites = suitesAround(test);
    /** @type {Record<'ofHooks' | 'ofTest' | 'ofFile', Function[]>} */
    const cleanUps = { ofHooks: [], ofTest: [], ofFile: sharedCleanUps };
    /** @param {Function} fn @param {string[]} [names] */
    const call = (fn, names) =>
      fixtures ? provideFixtures(names ?? namesTakenBy(fn), fixtures, context, cleanUps).then(() => fn(context, task.suite)) : fn(context, task.suite);
    const body = async () => {
      await call(/** @type {Function} */ (test.fn), needs);
      if (task.promises?.length) await Promise.all(task.promises);
      if (task.result.errors?.length) throw Object.assign(new Error(), task.result.errors[0]);
      checkCount(context.expect);
    };

    await runHooks(test, suites.flatMap(({ hooks }) => hooks.beforeEach), call, cleanUps.ofHooks);
    if (!test.failure && !test.skip) await step(test, body, timeout === Number(config.testTimeout) ? defaultTimeout(timeout) : timeout, 'Test');
    task.result.state = test.failure ? 'fail' : test.skip ? 'skip' : 'pass';
    if (test.failure) task.result.errors = [test.failure.cause];
    await runHooks(test, suites.reverse().flatMap(({ hooks }) => unwound(hooks.afterEach)), call);
    await cleanUp(test, [...unwound(cleanUps.ofHooks), ...cleanUps.ofTest.reverse(), ...task.onFinished.toReversed()], context);
    if (test.failure) await cleanUp(test, unwound(task.onFailed), context);
  }

  return {
    // A listener of the tests' own takes the matter over.
    blames: (kind) => (config.dangerouslyIgnoreUnhandledErrors || process.listenerCount(kind) > 1 ? 'nothing' : 'run'),
    async runTest(test) {
      const { retry, repeats = 0, fails } = /** @type {VitestMarks} */ (test.data);
      const retries = Number(typeof retry === 'object' ? retry.count : retry);
      for (let round = 0; round <= repeats && !test.failure && !test.skip; round++) {
        await tryTest(test);
        for (let tries = 0; test.failure && tries < retries; tries++) {
          test.failure = undefined;
          await tryTest(test);
        }
      }
      if (!fails || test.skip) return;
      test.failure = test.failure ? undefined : { kind: 'testCodeFailure', cause: new Error('The test is marked `fails`, but it passed') };
    },
    runSuite: (suite) =>
      hasWork(suite) ? surround(suite, aroundHooks(suite, 'aroundAll'), suiteOf(suite, file), () => runSuiteWithHooks(suite)) : suite.runChildren(),
  };
}

module.exports = { createRules };
