// A test as vitest shows it to the test's own function, and to the project's `expect`.

const path = require('path');
const { fullName } = require('internal/test/layers/declaring');
const { once } = require('internal/test/layers/project');

/** What `context.skip()` throws. */
const SKIPPED = Symbol('skipped');

/** @param {TestNode} node @param {VitestFile} file @returns {VitestSuite} */
function suiteOf(node, file) {
  return node.parent ? { type: 'suite', name: node.name, meta: {}, file, suite: suiteOf(node.parent, file) } : file;
}

/** @param {string} filepath @param {string} root @returns {VitestFile} */
const fileTask = (filepath, root) => ({ type: 'suite', name: path.relative(root, filepath), meta: {}, filepath });

/** @param {TestNode} test @param {VitestFile} file @param {VitestPackage} vitest @returns {VitestTask} */
function createTask(test, file, vitest) {
  const name = fullName(test, ' > ');
  /** @type {VitestTask} */
  const task = {
    ...suiteOf(test, file),
    type: 'test',
    id: name,
    fullTestName: name,
    result: { state: 'run' },
    onFinished: [],
    onFailed: [],
    context: {
      get task() {
        return task;
      },
      get expect() {
        return expect();
      },
      get signal() {
        return test.signal;
      },
      onTestFinished: (fn) => void task.onFinished.push(fn),
      onTestFailed: (fn) => void task.onFailed.push(fn),
      annotate: async (/** @type {string} */ message) => void test.diagnostics.push(message),
      skip(/** @type {unknown[]} */ ...args) {
        if (args[0] === false) return;
        test.skip = args.find((arg) => typeof arg === 'string') || true;
        throw SKIPPED;
      },
    },
  };
  const expect = once(() => vitest.createExpect(task));
  return task;
}

module.exports = { SKIPPED, createTask, fileTask, suiteOf };
