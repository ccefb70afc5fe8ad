// mocha's `describe`, `it` and hooks, which put what they are given on the test tree.

const { Runnable } = require('internal/test/layers/mocha/runnable');

/** @param {TestNode} root @param {() => string | undefined} currentFile */
function createGlobals(root, currentFile) {
  let open = root;
  root.data = new Runnable('suite', '', undefined, undefined, undefined);

  /** @param {'suite' | 'test' | 'hook'} type @param {unknown} title @param {Function | undefined} fn */
  function create(type, title, fn) {
    if (typeof title !== 'string') throw new TypeError(`The title of a ${type} must be a string. Received ${typeof title}`);
    return new Runnable(type, title, fn, /** @type {MochaRunnable} */ (open.data), currentFile());
  }

  /** @param {{ skip?: boolean, only?: boolean }} marks */
  const suiteWith = ({ skip, only }) => (/** @type {string} */ name, /** @type {Function} */ fn) => {
    const suite = create('suite', name, undefined);
    if (typeof fn !== 'function' && !skip) throw new TypeError(`The suite "${suite.fullTitle()}" was given no function`);
    suite.parent?.suites.push(suite);
    const outer = open;
    open = outer.add({ name, isSuite: true, skip, only, data: suite });
    try {
      fn?.call(Object.assign(suite, { beforeAll: bdd.before, afterAll: bdd.after, beforeEach: bdd.beforeEach, afterEach: bdd.afterEach }));
    } finally {
      open = outer;
    }
    return suite;
  };

  /** @param {{ skip?: boolean, only?: boolean }} marks */
  const testWith = ({ skip, only }) => (/** @type {string} */ name, /** @type {Function | undefined} */ fn) => {
    const test = create('test', name, fn);
    test.pending = Boolean(skip || !fn);
    test.parent?.tests.push(test);
    open.add({ name, fn, skip: test.pending, only, data: test });
    return test;
  };

  /** @param {'before' | 'after' | 'beforeEach' | 'afterEach'} kind @param {string} label */
  const hook = (kind, label) => (/** @type {unknown[]} */ ...args) => {
    const fn = args.find((arg) => typeof arg === 'function');
    const name = typeof args[0] === 'string' ? args[0] : fn?.name;
    const runnable = create('hook', `"${label}" hook${name ? `: ${name}` : ''}`, fn);
    open.hooks[kind].push(runnable);
    return runnable;
  };

  const describe = Object.assign(suiteWith({}), { only: suiteWith({ only: true }), skip: suiteWith({ skip: true }) });
  const it = Object.assign(testWith({}), { only: testWith({ only: true }), skip: testWith({ skip: true }) });
  const bdd = {
    describe,
    context: describe,
    xdescribe: describe.skip,
    xcontext: describe.skip,
    it,
    specify: it,
    xit: it.skip,
    xspecify: it.skip,
    before: hook('before', 'before all'),
    after: hook('after', 'after all'),
    beforeEach: hook('beforeEach', 'before each'),
    afterEach: hook('afterEach', 'after each'),
  };
  const tdd = { suite: describe, test: it, suiteSetup: bdd.before, suiteTeardown: bdd.after, setup: bdd.beforeEach, teardown: bdd.afterEach };
  return { bdd, tdd };
}

module.exports = { createGlobals };
