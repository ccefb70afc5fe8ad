// The order in which mocha runs a test and its hooks, and what makes one fail.

const { inspect } = require('util');
const { setImmediate } = internalBinding('timers');
const { isThenable, suitesAround } = require('internal/test/layers/declaring');
const { SKIPPED } = require('internal/test/layers/mocha/runnable');

/** @param {TestNode} node */
const shown = (node) => /** @type {MochaRunnable} */ (node.data);

/** @param {MochaRunnable} runnable @param {TestNode} node @param {MochaOptions} options */
function invoke({ fn = () => {}, ctx, type, title }, node, { asyncOnly }) {
  if (fn.length === 0) {
    const result = fn.call(ctx);
    if (asyncOnly && !isThenable(result)) throw new Error('With async-only, a test must take `done` or return a promise');
    return result;
  }
  return new Promise((resolve, reject) => {
    let calls = 0;
    let returnsPromise = false;
    const done = (/** @type {unknown} */ error) => {
      if (++calls === 2) {
        const repeated = new Error(`done() called multiple times in ${type} <${title}>`, error ? { cause: error } : {});
        if (node.isDone) throw repeated;
        node.fail('testCodeFailure', repeated);
      }
      if (error) reject(error instanceof Error ? error : new Error(`done() invoked with non-Error: ${inspect(error)}`));
      else if (returnsPromise) reject(new Error('Resolution method is overspecified. Take `done` or return a promise, not both.'));
      else resolve(null);
    };
    try {
      returnsPromise = isThenable(fn.call(ctx, done));
    } catch (error) {
      if (calls > 0 && error !== SKIPPED) node.fail('testCodeFailure', error);
      throw error;
    }
  });
}

/** Finds the globals that have appeared since it was last asked. @param {string[]} allowed */
function leakFinder(allowed) {
  const known = new Set(Object.keys(globalThis));
  const isAllowed = (/** @type {string} */ name) => allowed.some((other) => (other.endsWith('*') ? name.startsWith(other.slice(0, -1)) : name === other));
  return () => Object.keys(globalThis).filter((name) => !known.has(name) && known.add(name) && !isAllowed(name));
}

/** @param {MochaOptions} options @returns {TestRules} */
function createRules(options) {
  /** @type {() => string[]} */
  let findLeaks = () => [];
  /** A hook that fails ends the whole of its suite. @type {Map<TestNode, TestFailure>} */
  const aborted = new Map();
  let hasBailed = false;

  /** Returns whether it ran to its end. @param {MochaRunnable} runnable @param {TestNode} node */
  async function run(runnable, node) {
    const timedOut = () => new Error(`Timeout of ${runnable.timeout()}ms exceeded. Call \`done\`, or let the promise that is returned settle.`);
    const kind = runnable.type === 'hook' ? 'hookFailed' : 'testCodeFailure';
    runnable.ctx.test = runnable;
    runnable.runningOn = node;
    const failure = await node.step(() => invoke(runnable, node, options), { timeout: Number(runnable.timeout()), timedOut, kind });
    runnable.runningOn = undefined;
    const leaks = findLeaks();
    if (failure?.cause === SKIPPED) node.skip = true;
    else if (failure) node.fail(failure.kind, failure.cause);
    else if (leaks.length > 0) node.fail(kind, new Error(`global leak(s) detected: ${leaks.map((name) => `'${name}'`).join(', ')}`));
    return !failure;
  }

  /**
   * Runs one suite's hooks of a kind, and returns whether all ran to their end. mocha lets the loop turn first, even
   * where there are none, and tests come to depend on that.
   * @param {TestNode} suite @param {'before' | 'after' | 'beforeEach' | 'afterEach'} kind @param {TestNode} node
   */
  async function runHooks(suite, kind, node) {
    await new Promise((resolve) => setImmediate(resolve));
    for (const hook of /** @type {MochaRunnable[]} */ (suite.hooks[kind])) {
      hook.ctx.currentTest = node.isSuite ? shown(suite).tests.at(kind === 'before' ? 0 : -1) : shown(node);
      const isComplete = await run(hook, node);
      hook.ctx.currentTest = undefined;
      if (isComplete) continue;
      if (node.failure && !node.skip) aborted.set(suite, node.failure);
      return false;
    }
    return true;
  }

  /** Settles a test that is not going to run, and returns whether it is one. @param {TestNode} node */
  function isCalledOff(node) {
    const failure = suitesAround(node).map((suite) => aborted.get(suite)).find(Boolean);
    if (hasBailed) node.skip = 'an earlier test failed';
    else if (failure) node.fail('hookFailed', failure.cause);
    return hasBailed || failure !== undefined;
  }

  /** @param {TestNode} test */
  async function tryTest(test) {
    const own = shown(test);
    const entered = [];
    let isReady = true;
    for (const suite of suitesAround(test)) {
      if (!isReady) break;
      entered.unshift(suite);
      isReady = await runHooks(suite, 'beforeEach', test);
    }
    if (isReady && own.pending) test.skip = true;
    else if (isReady) await run(own, test);
    own.state = test.failure ? 'failed' : test.skip ? 'pending' : 'passed';
    own.err = test.failure?.cause;
    for (const suite of entered) await runHooks(suite, 'afterEach', test);
  }

  /** @param {TestNode} node */
  function passOn(node) {
    for (const child of node.children) {
      child.skip ||= node.skip;
      child.failure ??= node.failure;
    }
  }

  return {
    blames: (kind) => (kind === 'unhandledRejection' ? 'nothing' : 'running'),
    async runTest(test) {
      const own = shown(test);
      if (isCalledOff(test)) return;
      await tryTest(test);
      while (test.failure && test.failure.kind !== 'hookFailed' && own.attempt < Number(own.retries())) {
        own.attempt++;
        test.failure = undefined;
        await tryTest(test);
      }
      hasBailed ||= Boolean(test.failure && own.bail());
    },
    async runSuite(suite) {
      if (options.checkLeaks && !suite.parent) findLeaks = leakFinder(options.global.flatMap((list) => list.split(',')));
      const isEntered = shown(suite).tests.length + shown(suite).suites.length > 0 && !isCalledOff(suite);
      if (isEntered) await runHooks(suite, 'before', suite);
      passOn(suite);
      await suite.runChildren();
      if (isEntered) await runHooks(suite, 'after', suite);
    },
  };
}

module.exports = { createRules };
