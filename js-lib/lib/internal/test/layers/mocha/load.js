// Loads mocha's files, all of them, onto the test tree.

const path = require('path');
const { root } = require('internal/test/tree');
const { applyFilter, applyOnly, defaultTimeout, defineGlobals } = require('internal/test/layers/declaring');
const { listOf } = require('internal/test/layers/project');
const { createGlobals } = require('internal/test/layers/mocha/globals');
const { createLoader } = require('internal/test/layers/mocha/loader');
const { createRules } = require('internal/test/layers/mocha/rules');
const { toMilliseconds } = require('internal/test/layers/mocha/settings');
const { Resolver } = require('internal/test/layers/modules/resolver');

/** A suite's own tests run before the suites inside it. @param {TestNode} suite */
function putTestsFirst(suite) {
  suite.children.sort((a, b) => Number(a.isSuite) - Number(b.isSuite));
  suite.children.forEach(putTestsFirst);
}

/** @param {MochaOptions} options */
function applyGrep({ grep, fgrep, invert = false }) {
  if (!grep && !fgrep) return;
  const [, source = `${grep}`, flags] = /^\/(.*)\/([a-z]*)$/.exec(`${grep}`) ?? [];
  const pattern = fgrep ? new RegExp(RegExp.escape(fgrep)) : new RegExp(source, flags);
  applyFilter(root, (name) => (name.search(pattern) !== -1) !== invert);
}

/** Adds the hooks that a required module exports. @param {MochaPlugin} plugin @param {ReturnType<typeof createGlobals>['bdd']} bdd @param {object} shared */
async function addRootHooks({ mochaHooks, mochaGlobalSetup }, bdd, shared) {
  const hooks = (typeof mochaHooks === 'function' ? await mochaHooks() : mochaHooks) ?? {};
  for (const fn of listOf(mochaGlobalSetup)) bdd.before(() => fn.call(shared)).timeout(0);
  for (const fn of listOf(hooks.beforeAll)) bdd.before(fn);
  for (const fn of listOf(hooks.beforeEach)) bdd.beforeEach(fn);
  for (const fn of listOf(hooks.afterEach)) bdd.afterEach(fn);
  for (const fn of listOf(hooks.afterAll)) bdd.after(fn);
}

/** @param {TestProject} project @param {MochaSettings} settings @param {string[]} files */
async function loadFiles(project, { options, ui, compilers, required, firstFiles }, files) {
  /** @type {string | undefined} */
  let currentFile;
  const interfaces = createGlobals(root, () => currentFile);
  const top = /** @type {MochaRunnable} */ (root.data);
  top.timeout(defaultTimeout(toMilliseconds(options.timeout ?? 2000)));
  top.retries(Number(options.retries ?? 0));
  top.bail(Boolean(options.bail));
  root.rules = createRules(options);

  const resolver = new Resolver({});
  const locate = (/** @type {string} */ name) =>
    resolver.probe(path.resolve(project.folder, name)) ?? resolver.resolve(name, path.join(project.folder, 'package.json'), 'require');
  const [modules, specs] = [required.map(locate), new Set([...firstFiles, ...files])];
  const load = createLoader(project, compilers, { ...interfaces.bdd, ...interfaces.tdd }, [...modules, ...specs]);
  /** @type {MochaPlugin[]} */
  const plugins = [];
  for (const file of modules) {
    const exports = Object(await load(file));
    plugins.push({ ...exports.default, ...exports });
  }
  const shared = {};
  for (const plugin of plugins) await addRootHooks(plugin, interfaces.bdd, shared);
  defineGlobals(interfaces[ui]);
  for (currentFile of specs) await load(currentFile);
  for (const fn of plugins.flatMap((plugin) => listOf(plugin.mochaGlobalTeardown))) interfaces.bdd.after(() => fn.call(shared)).timeout(0);

  putTestsFirst(root);
  applyOnly(root);
  applyGrep(options);
}

module.exports = { loadFiles };
