// Loads one file of jest's tests onto the test tree.

const { existsSync } = require('fs');
const path = require('path');
const { Module } = internalBinding('module');
const { current, root } = require('internal/test/tree');
const { applyFilter, applyOnly, defaultTimeout, defineGlobals, fullName } = require('internal/test/layers/declaring');
const { listOf } = require('internal/test/layers/project');
const { Snapshots } = require('internal/test/layers/snapshots');
const { createGlobals } = require('internal/test/layers/jest/globals');
const { moduleMethods, sharedMethods } = require('internal/test/layers/jest/object');
const { jestPackages } = require('internal/test/layers/jest/packages');
const { createRules } = require('internal/test/layers/jest/rules');
const { isNamespace } = require('internal/test/layers/modules/link');
const { Registry } = require('internal/test/layers/modules/registry');
const { Resolver, isPath } = require('internal/test/layers/modules/resolver');

/** @param {JestRun} run @returns {SnapshotStyle} */
function snapshotStyle({ packages, config }) {
  const isOld = packages.major < 29;
  const options = { escapeRegex: true, indent: 2, printFunctionName: false, ...(!isOld && { escapeString: false, printBasicPrototype: false }) };
  /** @param {unknown} error @returns {unknown} */
  function shownOf(error) {
    const { message, cause } = /** @type {Error} */ (Object(error));
    if (packages.major < 30 || !(cause instanceof Error || typeof cause === 'string')) return message;
    return `${message}\nCause: ${cause instanceof Error ? shownOf(cause) : cause}`;
  }
  return {
    runner: 'jest',
    currentTest: current,
    shownOf,
    nameOf: (test, hint) => fullName(test, ' ') + (hint ? `: ${hint}` : ''),
    print(value, own) {
      const plugins = [...own, ...Object.values(packages.prettyFormat().plugins).filter((plugin) => plugin !== packages.prettyFormat().plugins.ConvertAnsi)];
      return packages.format(value, { ...options, plugins, ...config.snapshotFormat });
    },
  };
}

/** @param {JestRun} run @param {JestSettings} settings @param {object} globals @param {string} main */
function createRegistry(run, settings, globals, main) {
  const shared = sharedMethods(run);
  /** @type {Map<string, Record<string, Function>>} */
  const objects = new Map();
  /** @param {string} file */
  function jestIn(file) {
    const jest = objects.get(file) ?? { ...shared, ...moduleMethods(run, registry, file) };
    objects.set(file, jest);
    return jest;
  }
  /** A package is mocked unasked if a root's `__mocks__` has a file of its name. @type {RegistrySettings['impliedMock']} */
  const impliedMock = (specifier, id, from) => {
    const manual = !isPath(specifier) && !Module.isBuiltin(specifier) && registry.manualMock(specifier, specifier, run.roots);
    return manual && manual !== from && manual !== id ? () => registry.requireActual(manual, from) : undefined;
  };
  /** @type {ModuleRegistry} */
  const registry = new Registry({
    resolver: new Resolver(settings.resolving),
    dialect: { isAsync: settings.hasEsModules },
    dialectFor: (file) => ({ ...settings.dialectFor(file), ...(settings.hasEsModules && { isTsc: false }) }),
    holdsPackages: true,
    main,
    provide: (specifier, from) => (specifier === '@jest/globals' ? { ...globals, jest: jestIn(from) } : undefined),
    given: (file) => ({ jest: jestIn(file) }),
    meta: (file) => ({ jest: jestIn(file) }),
    impliedMock: run.roots.some((folder) => existsSync(path.join(folder, '__mocks__'))) ? impliedMock : undefined,
  });
  return { registry, jestIn };
}

/** @param {TestProject} project @param {JestSettings} settings @param {string} file */
async function loadFile(project, settings, file) {
  const { config, rootDir, roots } = settings;
  process.env.JEST_WORKER_ID ??= '1';
  const packages = jestPackages(project, config);
  /** @type {JestRun} */
  const run = { config, packages, roots, timeout: defaultTimeout(Number(config.testTimeout)), retries: 0, hasStarted: false };
  // Loading this in the middle of a test would make that test's timers late.
  const expect = packages.expect();
  const snapshots = new Snapshots(file, snapshotStyle(run));
  const { toMatchFileSnapshot: _, ...matchers } = snapshots.matchers();
  expect.extend(matchers);
  expect.addSnapshotSerializer = (plugin) => void snapshots.plugins.unshift(plugin);
  expect.setState({ testPath: file });

  const globals = { ...createGlobals(root, run), expect };
  const { registry, jestIn } = createRegistry(run, settings, globals, file);
  const jest = jestIn(file);
  const fakesTimers = config.fakeTimers?.enableGlobally || (config.timers && config.timers !== 'real');
  root.concurrency = config.maxConcurrency;
  root.rules = createRules(run, (test) => {
    snapshots.rewind(test);
    if (config.resetModules) jest.resetModules();
    if (config.clearMocks) jest.clearAllMocks();
    if (config.resetMocks) jest.resetAllMocks();
    if (config.restoreMocks) jest.restoreAllMocks();
  });

  /** @param {string} name */
  function locate(name) {
    const rooted = settings.rooted(name);
    return registry.resolver.probe(path.resolve(rootDir, rooted)) ?? registry.resolver.resolve(rooted, path.join(rootDir, 'package.json'), 'require');
  }
  defineGlobals({ ...config.globals, jest });
  for (const name of listOf(config.setupFiles)) {
    const exports = await registry.run(locate(name));
    if (typeof exports === 'function') await exports();
  }
  if (config.injectGlobals !== false) defineGlobals(globals);
  if (fakesTimers) jest.useFakeTimers();
  for (const name of listOf(config.snapshotSerializers).toReversed()) {
    const exports = await registry.run(locate(name));
    snapshots.plugins.unshift(/** @type {SnapshotPlugin} */ (isNamespace(exports) ? (exports.default ?? exports) : exports));
  }
  for (const name of listOf(config.setupFilesAfterEnv)) await registry.run(locate(name));
  await registry.run(file);

  if (root.children.length === 0) throw new Error('A file of tests must have at least one test');
  applyOnly(root);
  if (config.testNamePattern) applyFilter(root, (name) => new RegExp(`${config.testNamePattern}`, 'i').test(name));
}

module.exports = { loadFile };
