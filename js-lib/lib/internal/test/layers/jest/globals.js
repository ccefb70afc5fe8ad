// jest's `describe`, `test` and hooks, which put what they are given on the test tree.

const { isThenable, titleOf } = require('internal/test/layers/declaring');
const { fillTitle, rowsOf } = require('internal/test/layers/each');

/** @typedef {{ skip?: boolean, only?: boolean, isConcurrent?: boolean, mustFail?: boolean }} Marks */
/** @typedef {(name: unknown, fn?: Function, timeout?: number) => void} Declare */

/** @param {TestNode} root @param {JestRun} run */
function createGlobals(root, run) {
  let open = root;

  /** @param {string} what */
  function checkNotStarted(what) {
    if (run.hasStarted) throw new Error(`${what} cannot be declared once the tests have started. Declare it at once, and not inside a test.`);
  }

  /** @param {unknown} value @param {string} placeholder */
  function show(value, placeholder) {
    const isPretty = placeholder === '%p' || (placeholder === '$' && Object(value) === value);
    return isPretty ? run.packages.format(value, { maxDepth: 1, min: true }) : undefined;
  }

  /** @param {Declare} declare @param {boolean} offersDone */
  function withEach(declare, offersDone) {
    /** @type {(table: unknown, ...cells: unknown[]) => (name: unknown, fn: Function, timeout?: number) => void} */
    const each = (table, ...cells) => (name, fn, timeout) => {
      const rows = rowsOf(table, cells);
      if (rows.length === 0) throw new Error('`.each` was called with an empty table');
      const areLists = rows.every(Array.isArray);
      for (const [index, row] of rows.entries()) {
        const values = areLists ? /** @type {unknown[]} */ (row) : [row];
        const body = offersDone && fn.length > values.length ? (/** @type {Function} */ done) => fn(...values, done) : () => fn(...values);
        declare(fillTitle(titleOf(name), values, index, show), body, timeout);
      }
    };
    return Object.assign(declare, { each });
  }

  /** @param {Marks} marks */
  const suiteWith = ({ skip, only }) =>
    withEach((name, fn) => {
      checkNotStarted('A suite');
      if (typeof fn !== 'function') throw new TypeError('The second argument of `describe` must be a function');
      const outer = open;
      open = outer.add({ name: titleOf(name), isSuite: true, skip, only, concurrency: run.config.maxConcurrency });
      open.isSerial = true;
      try {
        if (isThenable(fn()) && run.packages.major >= 27) throw new Error('`describe` must not return a promise: tests are declared at once');
      } finally {
        open = outer;
      }
    }, false);

  /** @param {Marks} marks */
  const testWith = ({ skip, only, isConcurrent, mustFail }) =>
    withEach((name, fn, timeout) => {
      checkNotStarted('A test');
      if (typeof fn !== 'function' && !skip) throw new TypeError('The second argument of `test` must be a function. Use `test.todo` for a test that has none.');
      open.add({ name: titleOf(name), fn, skip, only, data: { fn, timeout, mustFail } }).isSerial = !isConcurrent;
    }, true);

  /** @param {Marks} marks */
  const failable = (marks) => Object.assign(testWith(marks), { failing: testWith({ ...marks, mustFail: true }) });
  /** @param {Marks} marks */
  const selectable = (marks) => Object.assign(failable(marks), { only: failable({ ...marks, only: true }), skip: failable({ ...marks, skip: true }) });

  /** @param {'before' | 'after' | 'beforeEach' | 'afterEach'} kind */
  const hook = (kind) => (/** @type {Function} */ fn, /** @type {number | undefined} */ timeout) => {
    checkNotStarted('A hook');
    if (typeof fn !== 'function') throw new TypeError('A hook must be a function');
    open.hooks[kind].push({ fn, timeout });
  };

  const describe = Object.assign(suiteWith({}), { only: suiteWith({ only: true }), skip: suiteWith({ skip: true }) });
  const test = Object.assign(selectable({}), {
    concurrent: selectable({ isConcurrent: true }),
    todo: (/** @type {unknown} */ name) => void open.add({ name: titleOf(name), todo: true }),
  });
  return {
    describe,
    fdescribe: describe.only,
    xdescribe: describe.skip,
    test,
    it: test,
    fit: test.only,
    xit: test.skip,
    xtest: test.skip,
    beforeAll: hook('before'),
    afterAll: hook('after'),
    beforeEach: hook('beforeEach'),
    afterEach: hook('afterEach'),
  };
}

module.exports = { createGlobals };
