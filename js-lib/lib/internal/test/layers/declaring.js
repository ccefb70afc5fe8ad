// What declaring and calling tests has in common under jest, vitest and mocha.

const { flag } = internalBinding('process');

/** @param {TestNode} node @returns {boolean} */
const holdsOnly = (node) => node.children.some((child) => child.only || holdsOnly(child));

/** Skips whatever `.only` leaves out. The innermost use of it decides. @param {TestNode} suite */
function applyOnly(suite) {
  if (!holdsOnly(suite)) return;
  for (const child of suite.children) {
    if (holdsOnly(child)) applyOnly(child);
    else if (!child.only) child.skip ||= true;
  }
}

/** Skips the tests that a runner's own filter leaves out. @param {TestNode} suite @param {(fullName: string) => boolean} isWanted */
function applyFilter(suite, isWanted) {
  for (const child of suite.children) {
    if (child.isSuite) applyFilter(child, isWanted);
    else if (!isWanted(fullName(child, ' '))) child.skip ||= true;
  }
}

/** Whether any test in a suite is going to run. @param {TestNode} node @returns {boolean} */
const hasWork = (node) => !node.skip && (node.isSuite ? node.children.some(hasWork) : node.fn !== undefined);

/** @param {TestNode} node @param {string} separator */
const fullName = (node, separator) => node.lineage.map(({ name }) => name).join(separator);

/** The suites around a test, the outermost first. @param {TestNode} node @returns {TestNode[]} */
const suitesAround = (node) => (node.parent ? [...suitesAround(node.parent), node.parent] : []);

/** A class or function may stand for its name. @param {unknown} name */
const titleOf = (name) => (typeof name === 'function' ? name.name || '<anonymous>' : String(name));

/** @param {unknown} value @returns {value is PromiseLike<unknown>} */
const isThenable = (value) => typeof (/** @type {PromiseLike<unknown>} */ (value)?.then) === 'function';

/** A runner's default timeout, unless `--test-timeout` gives another. @param {number} configured */
const defaultTimeout = (configured) => Number(flag('--test-timeout') || configured);

/** @param {object} values */
function defineGlobals(values) {
  Object.assign(globalThis, values);
}

module.exports = { applyFilter, applyOnly, defaultTimeout, defineGlobals, fullName, hasWork, isThenable, suitesAround, titleOf };
