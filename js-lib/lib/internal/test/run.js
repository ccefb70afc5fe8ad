// `run()`, and what it shares with `--test`: the global set-up, and the choice of where the files run.

const path = require('path');
const { invalidArgType, invalidArgValue, nodeError, notBuilt } = internalBinding('errors');
const { checkAbortSignal, checkArray, checkBoolean, checkFunction, checkObject, checkOneOf, checkString, checkUint32 } =
  internalBinding('validate');
const { findFiles, groupFiles } = require('internal/test/discovery');
const { importFrom } = require('internal/test/output');
const { checkShard, isChild, newSeed, settings: usual, toPattern } = require('internal/test/settings');

/** @typedef {import('internal/test/discovery').Group} Group */
/**
 * @typedef {import('internal/test/settings').Settings
 *   & { cwd: string, env: object, execArgv: string[], argv: string[],
 *   layer?: import('internal/test/discovery').Layer }} RunSettings
 */

/** Runs the global set-up, if there is one, and returns its teardown. @param {RunSettings} settings */
async function setUpGlobally({ globalSetup: name, cwd, layer }) {
  if (name === undefined) return (await layer?.setUp?.()) ?? (() => {});
  const module = await importFrom(internalBinding('url').pathToFileURL(path.resolve(cwd, name)).href);
  const { globalSetup, globalTeardown = () => {} } = { ...module.default, ...module };
  checkFunction(globalTeardown, 'globalSetupModule.globalTeardown');
  if (globalSetup !== undefined) await checkFunction(globalSetup, 'globalSetupModule.globalSetup')();
  return globalTeardown;
}

/** @param {TestOutlet} outlet @param {RunSettings} settings */
function withReruns(outlet, { rerunFile }) {
  return rerunFile === undefined ? outlet : require('internal/test/rerun').recording(outlet, rerunFile);
}

/**
 * Runs the files in processes of their own, once or each time that they change, and closes the outlet.
 * @param {() => Group[] | Promise<Group[]>} find @param {RunSettings} settings @param {TestOutlet} given
 * @param {AbortSignal} signal
 */
async function runApart(find, settings, given, signal) {
  const outlet = withReruns(given, settings);
  const tearDown = await setUpGlobally(settings);
  const { runInProcesses } = require('internal/test/processes');
  const once = async () => runInProcesses(await find(), settings, outlet, signal);
  const success = await (settings.watch
    ? require('internal/test/watch').watch(once, settings.cwd, outlet.emit, signal)
    : once());
  try {
    await tearDown();
  } finally {
    await outlet.close(success);
  }
}

/**
 * Runs the files in this process, whose harness has been prepared.
 * @param {Group[]} groups @param {RunSettings} settings
 */
async function runTogether(groups, settings) {
  const { harness } = require('internal/test/harness');
  if (!isChild) harness.finishers.push(await setUpGlobally(settings));
  await require('internal/test/here').runHere(groups, settings.cwd);
}

/** Warns if this is a child, whose own run would find its file again without end. */
function isRecursive() {
  if (isChild)
    process.emitWarning('node:test run() is being called recursively within a test file. skipping running files.');
  return isChild;
}

/** @param {unknown} given @param {string} name */
function checkPatterns(given, name) {
  return [given ?? []].flat().map((pattern, index) => {
    if (pattern instanceof RegExp) return pattern;
    if (typeof pattern === 'string') return toPattern(pattern, `${name}[${index}]`);
    throw invalidArgType(`${name}[${index}]`, ['string', 'RegExp'], pattern);
  });
}

/** @param {unknown} given @param {string} name */
const checkStrings = (given, name) =>
  checkArray(given, name).map((each, index) => checkString(each, `${name}[${index}]`));

/** @param {Record<string, unknown>} options @returns {RunSettings} */
function settingsOf(options) {
  const { checkConcurrency, checkTimeout } = require('internal/test/declare');
  /** @type {<T>(name: string, check: (value: unknown, name: string) => T) => T | undefined} */
  const optional = (name, check) => (options[name] == null ? undefined : check(options[name], `options.${name}`));
  const seed = optional('randomSeed', checkUint32) ?? (optional('randomize', checkBoolean) ? newSeed() : undefined);
  const settings = {
    concurrency: options.concurrency === true || (checkConcurrency(options.concurrency) ?? 1),
    timeout: checkTimeout(options.timeout) ?? Infinity,
    isolation: checkOneOf(`${options.isolation ?? 'process'}`, 'options.isolation', ['process', 'none']),
    only: optional('only', checkBoolean) ?? false,
    namePatterns: checkPatterns(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: checkPatterns(options.testSkipPatterns, 'options.testSkipPatterns'),
    tagFilters: checkStrings([options.testTagFilters ?? []].flat(), 'options.testTagFilters'),
    forceExit: optional('forceExit', checkBoolean) ?? false,
    watch: optional('watch', checkBoolean) ?? false,
    shard: optional('shard', (shard, name) => checkShard(checkObject(shard, name))),
    seed,
    globalSetup: optional('globalSetupPath', checkString),
    rerunFile: optional('rerunFailuresFilePath', checkString),
    cwd: path.resolve(optional('cwd', checkString) ?? ''),
    env: optional('env', checkObject) ?? process.env,
    execArgv: optional('execArgv', checkStrings) ?? [],
    argv: optional('argv', checkStrings) ?? [],
  };
  if (optional('coverage', checkBoolean)) throw notBuilt('Code coverage');
  if (settings.watch && settings.forceExit)
    throw invalidArgValue('options.forceExit', true, 'is not supported with watch mode');
  if (settings.watch && settings.shard)
    throw invalidArgValue('options.shard', true, 'shards not supported with watch mode');
  if (settings.watch && seed !== undefined)
    throw invalidArgValue('options.randomize', true, 'is not supported with watch mode');
  if (settings.isolation === 'none' && options.env != null) {
    throw invalidArgValue('options.env', options.env, "is not supported with isolation='none'");
  }
  return settings;
}

/** @param {Record<string, unknown>} [options] */
function run(options = {}) {
  const { files, globPatterns, setup, signal = new AbortController().signal } = checkObject(options, 'options');
  const listed = files == null ? undefined : checkStrings(files, 'options.files');
  const patterns = globPatterns == null ? [] : checkStrings(globPatterns, 'options.globPatterns');
  if (listed && patterns.length > 0) {
    throw invalidArgValue('options.globPatterns', globPatterns, "is not supported when specifying 'options.files'");
  }
  const prepare = setup == null ? undefined : checkFunction(setup, 'options.setup');
  const stop = /** @type {AbortSignal} */ (checkAbortSignal(signal, 'options.signal'));
  const settings = settingsOf(options);
  const outlet = require('internal/test/event-stream').streamOutlet();
  const isSkipped = isRecursive();
  const find = () => groupFiles(isSkipped ? [] : (listed ?? findFiles(patterns, settings.cwd)), settings);
  const isTogether = settings.isolation === 'none' && !settings.watch && !isSkipped;
  if (isTogether) {
    if (require('internal/test/harness').harness.outlet) {
      throw nodeError(
        'ERR_INVALID_STATE',
        "run() with isolation 'none' needs a process in which no test has been declared",
      );
    }
    Object.assign(usual, settings);
    require('internal/test/here').prepare(withReruns(outlet, settings));
    stop.addEventListener('abort', () => require('internal/test/tree').root.cancelChildren());
  }
  (async () => {
    await prepare?.(outlet.events);
    await (isTogether ? runTogether(find(), settings) : runApart(find, settings, outlet, stop));
  })().catch((error) => outlet.events.destroy(error));
  return outlet.events;
}

module.exports = { isRecursive, run, runApart, runTogether, withReruns };
