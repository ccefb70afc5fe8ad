// Runs test files in this process.

const path = require('path');
const { addFile, finish, harness, start } = require('internal/test/harness');
const { settings } = require('internal/test/settings');
const { root } = require('internal/test/tree');

/** @typedef {import('internal/test/discovery').Layer} Layer */

/** @param {string[]} files */
async function loadForNode(files) {
  const { pathToFileURL } = internalBinding('url');
  for (const file of files) {
    const before = root.children.length;
    harness.file = file;
    const failure = await root.step(() => import(pathToFileURL(file).href));
    if (failure || root.children.length === before) addFile(file, failure);
  }
  harness.isLoading = false;
  root.onIdle ??= () => settings.forceExit && finish();
  root.open();
  if (files.length === 0) root.onIdle();
}

/** @param {string[]} files @param {Layer} layer */
async function runLayer(files, layer) {
  harness.file = files[0];
  const failure = await root.step(() => layer.load(files));
  const { rules } = root;
  if (failure) {
    // What a file declared before it failed does not run.
    root.children.length = 0;
    addFile(files[0], failure);
  } else if (rules && 'runSuite' in rules) {
    await rules.runSuite(root).catch((error) => root.fail('testCodeFailure', error));
  }
  for (const child of root.children) {
    if (child.isDone || failure) continue;
    if (root.failure === undefined) child.skip ||= true;
    else if (!child.skip && !child.todo) child.failure ??= root.failure;
  }
  await root.runChildren();
  harness.isLoading = false;
  if (layer.forcesExit || settings.forceExit) await finish(true);
}

/**
 * Holds back the tests that preloaded modules declare, until the files have been loaded too.
 * @param {TestOutlet} [outlet]
 */
function prepare(outlet) {
  harness.isLoading = true;
  process.env.NODE_TEST_WORKER_ID ??= '1';
  start(outlet);
}

/** @param {import('internal/test/discovery').Group[]} groups @param {string} cwd */
function runHere(groups, cwd) {
  const files = groups.flatMap((group) => group.files).map((file) => path.resolve(cwd, file));
  const layer = groups.find((group) => group.layer)?.layer;
  return layer ? runLayer(files, layer) : loadForNode(files);
}

module.exports = { prepare, runHere };
