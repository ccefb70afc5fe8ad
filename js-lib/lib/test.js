const { declareHere, declareHook, scope } = require('internal/test/declare');
const { current, root } = require('internal/test/tree');

/** @typedef {(name?: unknown, options?: unknown, fn?: unknown) => Promise<void>} Declarer */

/** `test` or `suite`, with its shorthands. @param {boolean} isSuite */
function declarer(isSuite) {
  /** @type {Declarer} */
  const test = (name, options, fn) => declareHere(isSuite, [name, options, fn]);
  /** @type {(option: string) => [string, Declarer]} */
  const shorthand = (option) => [
    option,
    (name, options, fn) => declareHere(isSuite, [name, options, fn], { [option]: true }),
  ];
  return Object.assign(test, Object.fromEntries(['expectFailure', 'skip', 'todo', 'only'].map(shorthand)));
}

/** @type {(kind: import('internal/test/rules').HookKind) => (fn: unknown, options?: object) => void} */
const hook = (kind) => (fn, options) => declareHook(scope(), kind, fn, options);

function getTestContext() {
  return current() === root ? undefined : current().data?.context;
}

/** @param {Record<string, unknown>} [options] */
function run(options = undefined) {
  return require('internal/test/run').run(options);
}

const test = declarer(false);
const suite = declarer(true);

Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  getTestContext,
  it: test,
  run,
  suite,
  test,
});

const PARTS = {
  mock: () => new (require('internal/test/mock').MockTracker)(),
  snapshot() {
    const { setDefaultSnapshotSerializers, setResolveSnapshotPath } = require('internal/test/snapshot');
    return { __proto__: null, setDefaultSnapshotSerializers, setResolveSnapshotPath };
  },
  assert: () => ({ __proto__: null, register: require('internal/test/assertions').register }),
};
for (const [name, make] of Object.entries(PARTS)) {
  /** @type {object | undefined} */
  let part;
  Object.defineProperty(test, name, { get: () => (part ??= make()), enumerable: true, configurable: true });
}

module.exports = test;
