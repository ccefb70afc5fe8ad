// Loads one file of vitest's tests onto the test tree.

const path = require('path');
const { current, root } = require('internal/test/tree');
const { applyFilter, applyOnly, defineGlobals, fullName } = require('internal/test/layers/declaring');
const { listOf, settingError } = require('internal/test/layers/project');
const { Snapshots } = require('internal/test/layers/snapshots');
const { namespaceOf } = require('internal/test/layers/modules/link');
const { Registry, loadNatively } = require('internal/test/layers/modules/registry');
const { Resolver } = require('internal/test/layers/modules/resolver');
const { createDeclarers } = require('internal/test/layers/vitest/declarers');
const { createRules } = require('internal/test/layers/vitest/rules');
const { fileTask } = require('internal/test/layers/vitest/task');
const { moduleMethods, waitingMethods } = require('internal/test/layers/vitest/vi');

const GLOBALS = ['chai', 'expect', 'assert', 'expectTypeOf', 'assertType', 'vi', 'vitest', 'onTestFinished', 'onTestFailed'];
const BOOLEAN_VARIABLES = ['DEV', 'PROD', 'SSR'];

/** `import.meta.env`, which is the environment with a few variables read as booleans. */
const metaEnv = new Proxy(process.env, {
  get: (env, key) => (BOOLEAN_VARIABLES.includes(String(key)) ? Boolean(Reflect.get(env, key)) : Reflect.get(env, key)),
  set: (env, key, value) => Reflect.set(env, key, value === false && BOOLEAN_VARIABLES.includes(String(key)) ? '' : value),
});

/** The project's own vitest, for its `expect` and `vi`. They look for the state of a worker in two globals. @param {TestProject} project @param {VitestSettings} settings @param {string} filepath */
async function loadPackage(project, { config, root: folder }, filepath) {
  if (!project.locate(['vitest'])) throw settingError("These tests need the package 'vitest', which is not installed. Install the project's packages first.");
  const worker = {
    config: Object.assign(config, { root: folder, snapshotOptions: {}, expect: config.expect ?? {} }),
    ctx: {},
    environment: { name: 'node' },
    filepath,
    metaEnv,
    providedContext: { ...config.provide, ...JSON.parse(process.env.MINODE_TEST_PROVIDED ?? '{}') },
  };
  const builtIns = { util: require('util'), timers: require('timers'), timersPromises: require('timers/promises') };
  Object.defineProperties(globalThis, { __vitest_worker__: { value: worker }, __vitest_required__: { value: builtIns } });
  return /** @type {VitestPackage} */ (await loadNatively(new Resolver({}).resolve('vitest', path.join(project.folder, 'package.json'), 'import')));
}

/** @param {VitestSettings} settings */
function applyEnvironment({ config, define, mode, variables }) {
  const isProduction = process.env.NODE_ENV === 'production';
  const usual = { MODE: mode, BASE_URL: '/', DEV: isProduction ? '' : '1', PROD: isProduction ? '1' : '', SSR: '1' };
  Object.assign(process.env, variables, usual, { VITEST_POOL_ID: '1', VITEST_WORKER_ID: '1' }, config.env);
  for (const [name, text] of Object.entries(define)) {
    if (name === 'import.meta.vitest') continue;
    const keys = name.replace(/^import\.meta\.env\./, 'process.env.').split('.');
    const holder = keys.slice(0, -1).reduce((object, key) => /** @type {Exports} */ (object[key] ??= {}), /** @type {Exports} */ (globalThis));
    holder[keys[keys.length - 1]] = typeof text === 'string' ? new Function(`return (${text})`)() : text;
  }
  process.exit = (code) => {
    throw new Error(`process.exit unexpectedly called with "${code}"`);
  };
}

/** @param {VitestSettings} settings @returns {SnapshotStyle} */
function snapshotStyle({ config, major }) {
  const options = { maxLength: Infinity, indent: 2, escapeRegex: true, printFunctionName: false, printBasicPrototype: false, ...config.snapshotFormat };
  return {
    runner: 'vitest',
    currentTest: current,
    shownOf: (error) => (major < 1 && error instanceof Error ? error.message : error),
    nameOf: (test, hint) => fullName(test, ' > ') + (hint ? ` > ${hint}` : ''),
    print(value, own, { utils }) {
      // Naming any plugins replaces the usual ones, so what those would print is handed back to them.
      /** @type {SnapshotPlugin} */
      const usual = {
        test: (inner) => typeof (/** @type {Exports} */ (inner)?.$$typeof) === 'symbol',
        serialize: (inner, _, indentation) => utils.stringify(inner, Number.MAX_SAFE_INTEGER, options).replaceAll('\n', `\n${indentation}`),
      };
      return utils.stringify(value, Number.MAX_SAFE_INTEGER, { ...options, plugins: [...own, usual] });
    },
  };
}

/** @param {TestProject} project @param {VitestSettings} settings @param {string} file */
async function loadFile(project, settings, file) {
  const { config } = settings;
  applyEnvironment(settings);
  const vitest = await loadPackage(project, settings, file);
  const snapshots = new Snapshots(file, snapshotStyle(settings));
  vitest.expect.extend(snapshots.matchers());

  /** @type {Map<TestNode, VitestTask>} */
  const tasks = new Map();
  function runningTest() {
    const task = tasks.get(current());
    if (!task) throw new Error('This hook can only be called inside a test');
    return task.context;
  }
  // Each test has an `expect` of its own, which knows it and counts its assertions.
  const ownExpect = () => tasks.get(current())?.context.expect ?? vitest.expect;
  const addSnapshotSerializer = (/** @type {SnapshotPlugin} */ plugin) => void snapshots.plugins.unshift(plugin);
  const expect = new Proxy(vitest.expect, {
    apply: (_, self, args) => Reflect.apply(ownExpect(), self, args),
    get: (shared, key) => (key === 'addSnapshotSerializer' ? addSnapshotSerializer : (Reflect.get(ownExpect(), key) ?? Reflect.get(shared, key))),
  });

  const { collect, declarers } = createDeclarers(root, settings);
  Object.assign(vitest.vi, waitingMethods(vitest.vi));
  /** @param {string} from */
  function viIn(from) {
    const vi = Object.assign(Object.create(vitest.vi), moduleMethods(vitest.vi, registry, settings.root, from));
    return { vi, vitest: vi };
  }
  /** @param {string} from @returns {Exports} */
  const exportsFor = (from) => ({
    ...vitest,
    ...declarers,
    ...viIn(from),
    expect,
    onTestFinished: (/** @type {Function} */ fn) => runningTest().onTestFinished(fn),
    onTestFailed: (/** @type {Function} */ fn) => runningTest().onTestFailed(fn),
  });
  /** @type {ModuleRegistry} */
  const registry = new Registry({
    resolver: new Resolver(settings.resolving),
    dialect: { isAsync: true },
    dialectFor: settings.dialectFor,
    provide: (specifier, from) => (specifier === 'vitest' ? exportsFor(from) : undefined),
    given: config.globals ? viIn : undefined,
    meta: (from) => ({ env: metaEnv, vitest: from === file ? exportsFor(from) : undefined }),
  });
  if (config.globals) {
    const exports = exportsFor(file);
    defineGlobals({ ...declarers, ...Object.fromEntries(GLOBALS.map((name) => [name, exports[name]])) });
  }

  root.concurrency = config.maxConcurrency;
  root.rules = createRules(settings, vitest, fileTask(file, settings.root), (test, task) => {
    const { vi } = vitest;
    tasks.set(test, task);
    snapshots.rewind(test);
    if (config.restoreMocks) vi.restoreAllMocks();
    if (config.mockReset) vi.resetAllMocks();
    if (config.clearMocks) vi.clearAllMocks();
    if (config.unstubEnvs) vi.unstubAllEnvs();
    if (config.unstubGlobals) vi.unstubAllGlobals();
    if (config.expect?.requireAssertions) task.context.expect.hasAssertions();
  });

  const run = (/** @type {string} */ name) =>
    registry.import(registry.resolver.probe(path.resolve(settings.root, name)) ?? name, path.join(settings.root, 'package.json'));
  for (const name of listOf(config.snapshotSerializers)) addSnapshotSerializer(/** @type {SnapshotPlugin} */ (namespaceOf(await run(name)).default));
  for (const name of listOf(config.setupFiles)) await run(name);
  await registry.run(file);
  await collect(root);

  if (root.children.length === 0 && !config.passWithNoTests) throw new Error('A file of tests must have at least one test');
  applyOnly(root);
  if (config.testNamePattern) applyFilter(root, (name) => new RegExp(config.testNamePattern ?? '').test(name));
}

module.exports = { loadFile };
