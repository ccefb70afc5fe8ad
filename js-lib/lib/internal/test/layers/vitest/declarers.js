// vitest's `describe`, `test` and hooks, which put what they are given on the test tree.

const { inspect } = require('util');
const { titleOf } = require('internal/test/layers/declaring');
const { fillTitle, rowsOf } = require('internal/test/layers/each');
const { namesTakenBy, toFixtures } = require('internal/test/layers/vitest/fixtures');

const MARKS = ['skip', 'only', 'todo', 'concurrent', 'sequential', 'fails', 'shuffle'];
/** How much of a string a title shows. */
const LONGEST_VALUE = 40;

/** @typedef {(name: unknown, options: VitestMarks, fn?: Function) => void} Add */

/** The options may come before the function or after it, and a number is a timeout. @param {unknown[]} args */
function splitArguments(args) {
  const options = args.find((arg) => typeof arg === 'object' || typeof arg === 'number');
  return { options: typeof options === 'number' ? { timeout: options } : { ...options }, fn: args.find((arg) => typeof arg === 'function') };
}

/** @param {TestNode} root @param {VitestSettings} settings */
function createDeclarers(root, { config, major }) {
  /** The suite whose function is running. @type {TestNode | undefined} */
  let open = root;

  function openSuite() {
    if (!open) throw new Error('A suite, test or hook cannot be declared once the tests have started');
    return open;
  }

  /** @param {unknown} value @param {string} placeholder */
  function show(value, placeholder) {
    if (placeholder !== '$') return undefined;
    if (typeof value !== 'string') return inspect(value, { breakLength: Infinity });
    const cut = (/** @type {number} */ room) => (value.length > room ? `${value.slice(0, room - 1)}…` : value);
    return major >= 5 ? cut(LONGEST_VALUE) : `'${cut(LONGEST_VALUE - 2)}'`;
  }

  /** `declare`, with each mark as a property that gives the same with that mark added. @param {Add} add @param {VitestMarks} marks @returns {Function} */
  function chainable(add, marks) {
    /** @param {unknown} name @param {unknown[]} args */
    function declare(name, ...args) {
      const { options, fn } = splitArguments(args);
      add(name, { ...marks, ...options }, fn);
    }
    /** @type {(spreads: boolean) => (table: unknown, ...cells: unknown[]) => typeof declare} */
    const forRows = (spreads) => (table, ...cells) => (name, ...args) => {
      const { options, fn } = splitArguments(args);
      const rows = rowsOf(table, cells);
      const areLists = spreads && rows.every(Array.isArray);
      for (const [index, row] of rows.entries()) {
        const body = (/** @type {object} */ context) => (areLists ? fn?.(.../** @type {unknown[]} */ (row)) : spreads ? fn?.(row) : fn?.(row, context));
        add(fillTitle(titleOf(name), Array.isArray(row) ? row : [row], index, show), { ...marks, ...options, needs: fn && !spreads ? namesTakenBy(fn, 1) : [] }, fn && body);
      }
    };
    for (const mark of MARKS) Object.defineProperty(declare, mark, { get: () => chainable(add, { ...marks, [mark]: true }) });
    return Object.assign(declare, add === addTest && hooks, {
      each: forRows(true),
      for: forRows(false),
      skipIf: (/** @type {unknown} */ condition) => (condition ? chainable(add, { ...marks, skip: true }) : declare),
      runIf: (/** @type {unknown} */ condition) => (condition ? declare : chainable(add, { ...marks, skip: true })),
      extend: (/** @type {unknown[]} */ ...added) => chainable(add, { ...marks, fixtures: { ...marks.fixtures, ...toFixtures(added) } }),
    });
  }

  /** @param {boolean} isSuite @returns {Add} */
  const adder = (isSuite) => (name, marks, fn) => {
    const parent = openSuite();
    const { timeout = Number(config.testTimeout), retry = config.retry, repeats, concurrent = config.sequence.concurrent } = /** @type {VitestMarks} */ (parent.data ?? {});
    const data = { timeout, retry, repeats, concurrent: concurrent && !marks.sequential, ...marks };
    const todo = marks.todo || (!fn && !marks.skip);
    const node = parent.add({ name: titleOf(name), isSuite, fn: todo ? undefined : fn, todo, skip: marks.skip, only: marks.only, concurrency: config.maxConcurrency, data });
    node.isSerial = !data.concurrent;
  };
  const addTest = adder(false);

  /** @param {'before' | 'after' | 'beforeEach' | 'afterEach' | 'aroundAll' | 'aroundEach'} kind */
  const hook = (kind) => (/** @type {Function} */ fn, timeout = Number(config.hookTimeout)) => {
    if (typeof fn !== 'function') throw new TypeError('A hook must be a function');
    const lists = /** @type {VitestHooks} */ (openSuite().hooks);
    (lists[kind] ??= []).push({ fn, timeout });
  };
  const hooks = {
    beforeAll: hook('before'),
    afterAll: hook('after'),
    beforeEach: hook('beforeEach'),
    afterEach: hook('afterEach'),
    aroundAll: hook('aroundAll'),
    aroundEach: hook('aroundEach'),
  };

  /** A suite's function runs only once that of the suite around it has ended, and may be asynchronous. @param {TestNode} suite */
  async function collect(suite) {
    for (const child of suite.children.filter(({ isSuite }) => isSuite)) {
      open = child;
      await child.fn?.(test);
      await collect(child);
    }
    open = undefined;
  }

  const [describe, test] = [chainable(adder(true), {}), chainable(addTest, {})];
  return { collect, declarers: { describe, suite: describe, test, it: test, ...hooks } };
}

module.exports = { createDeclarers };
