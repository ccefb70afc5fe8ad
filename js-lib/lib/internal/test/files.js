// `minode --test`.

const path = require('path');
const { afterPreloads, flag, runMain } = internalBinding('process');
const { isRepeatable, noteTestFiles } = internalBinding('util');
const { findFiles, groupFiles } = require('internal/test/discovery');
const { isRecursive, runApart, runTogether, withReruns } = require('internal/test/run');
const { isChild, runtimeFlags, settings: given } = require('internal/test/settings');

/** @typedef {import('internal/test/discovery').Group} Group */
/** @typedef {import('internal/test/run').RunSettings} RunSettings */

/** @param {string[]} patterns @param {RunSettings} settings */
async function findGroups(patterns, settings) {
  const layer = require('internal/test/layers/index').detect(patterns);
  // A child is given the very files that it is to run.
  if (isChild) return [{ files: patterns, layer }];
  const files = layer ? await layer.findFiles(patterns) : findFiles(patterns, settings.cwd);
  if (patterns.length > 0 && files.length === 0 && !patterns.some((pattern) => /[*?[{(]/.test(pattern))) {
    throw Object.assign(new Error(`Could not find '${patterns.join(', ')}'`), { code: 'ERR_TEST_SETTING' });
  }
  return groupFiles(files, settings, layer);
}

/** @param {Group[]} groups @param {RunSettings} settings */
function runInThisProcess(groups, settings) {
  const { harness } = require('internal/test/harness');
  harness.heedsOnly = settings.isolation === 'none';
  const [{ files = [], layer = undefined } = {}] = groups;
  // A script that a test forks inherits these, and must not take itself for a file of tests.
  if (layer || settings.isolation === 'process') process.execArgv = runtimeFlags();
  if (layer) delete process.env.NODE_TEST_CONTEXT;
  if (settings.isolation === 'process' && groups.length === 1 && !layer && settings.globalSetup === undefined) {
    // Just as the file would run in a process of its own.
    harness.file = path.resolve(files[0]);
    process.argv.splice(1, Infinity, harness.file);
    process.env.NODE_TEST_WORKER_ID = '1';
    return process.nextTick(runMain, harness.file);
  }
  const outlet =
    isChild || settings.rerunFile === undefined
      ? undefined
      : withReruns(require('internal/test/output').open(), settings);
  require('internal/test/here').prepare(outlet);
  afterPreloads(() => runTogether(groups, settings).catch(die));
}

/** @param {Group[]} groups @param {string[]} patterns @param {RunSettings} settings */
async function runInChildren(groups, patterns, settings) {
  const controller = new AbortController();
  const interrupt = () => controller.abort(require('internal/test/processes').INTERRUPTED);
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const find = () => (settings.watch ? findGroups(patterns, settings) : groups);
  const outlet = require('internal/test/output').open(settings.globalSetup === undefined);
  await runApart(find, settings, outlet, controller.signal);
  if (settings.forceExit || controller.signal.aborted) process.exit();
}

/** @param {unknown} error */
function die(error) {
  const { code, message } = Object(error);
  console.error(code === 'ERR_TEST_SETTING' ? message : error);
  process.exit(1);
}

/** @param {string[]} patterns */
async function runTestFiles(patterns) {
  /** @type {RunSettings} */
  const settings = { ...given, cwd: process.cwd(), env: process.env, execArgv: [], argv: [] };
  if (process.env.NODE_DEBUG)
    Reflect.get(require('util'), 'debuglog')('test_runner')('test runner configuration:', given);
  if (settings.isolation === 'process' && isRecursive()) return;
  try {
    const groups = await findGroups(patterns, settings);
    settings.layer = groups.find((group) => group.layer)?.layer;
    if (settings.layer?.runsOneAtATime) settings.concurrency = 1;
    if (flag('--test-print-runner')) {
      return console.log(JSON.stringify(require('internal/test/own-runner').ownRunner(groups, settings)));
    }
    const isOne = settings.isolation === 'none' && !settings.watch;
    const paths = groups.map(({ files }) => files.map((file) => path.relative('', file)));
    if (isRepeatable) noteTestFiles(isOne ? [paths.flat()] : paths);
    // A child process would be outside the control of a schedule.
    if (isOne || isRepeatable) runInThisProcess(groups, settings);
    else await runInChildren(groups, patterns, settings);
  } catch (error) {
    die(error);
  }
}

module.exports = { runTestFiles };
