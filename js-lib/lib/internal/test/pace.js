// The runner's own control flow is written as generators, so that it takes exactly the microtasks that it asks for.

/** @template [T=void] @typedef {Generator<number | PromiseLike<unknown>, T, unknown>} Steps */

/**
 * Runs `steps` at once. A number that they yield is that many microtasks to let pass, and a promise is awaited.
 * @template T
 * @param {Steps<T>} steps
 * @returns {Promise<T>}
 */
async function drive(steps) {
  let next = steps.next();
  while (!next.done) {
    const wait = next.value;
    if (typeof wait === 'number') for (let hop = 0; hop < wait; hop++) await undefined;
    next = steps.next(typeof wait === 'number' ? undefined : await wait);
  }
  return next.value;
}

/**
 * Microtasks that pass between the steps of a run, as measured on Node 24. Each comment names where the count starts.
 */
const HOPS = {
  /** The first declaration of a file. */
  TO_FIRST_TEST: 7,
  /** The moment at which the functions of the first suites are known to have ended. */
  AFTER_FIRST_SUITES: 1,
  /** The moment at which a test's function is known to have ended, unless it threw at once. */
  AFTER_BODY: 2,
  /** The same for a hook. */
  AFTER_HOOK: 5,
  /** A hook that threw at once. It is one more for those that run afterwards. */
  AFTER_THROWN_HOOK: 3,
  /** The end of a test's last subtest. */
  AFTER_SUBTESTS: 3,
  /** The end of a suite's last child, if that had no need to queue. Otherwise it is one more. */
  AFTER_CHILDREN: 6,
  /** The start of a suite with no children. */
  AFTER_NO_CHILDREN: 5,
  /** The end of the last test of the file. */
  TO_LAST_HOOKS: 9,
  /** `beforeExit`, in a file that has no tests. */
  TO_LAST_HOOKS_AT_EXIT: 5,
};

module.exports = { HOPS, drive };
