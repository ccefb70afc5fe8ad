const { Test, current, root } = require('internal/test/tree');

/** `test` or `suite`, with its shorthands. @param {boolean} isSuite */
function declarer(isSuite) {
  /** @type {(preset: object) => (...args: unknown[]) => Promise<void>} */
  const declare =
    (preset) =>
    (...args) =>
      current().add(new Test(isSuite, args, preset));
  return Object.assign(declare({}), {
    skip: declare({ skip: true }),
    todo: declare({ todo: true }),
    only: declare({ only: true }),
  });
}

const test = declarer(false);
const suite = declarer(true);

Object.assign(test, { test, it: test, suite, describe: suite });
for (const hook of ['before', 'after', 'beforeEach', 'afterEach']) {
  Object.assign(test, { [hook]: (/** @type {Function} */ fn) => current().addHook(hook, fn) });
}
Object.defineProperty(test, 'mock', { get: () => root.mock, enumerable: true, configurable: true });

module.exports = test;
