// vitest's settings, from its configuration or vite's, and from the script that starts it.

const path = require('path');
const { CONFIG_FILES, filesUnder, globMatcher, isFile, listOf, once, readText, settingError, unsupported } = require('internal/test/layers/project');
const { parseFlags } = require('internal/test/layers/script');
const { loadConfig } = require('internal/test/layers/modules/config-file');
const { loadSetUp } = require('internal/test/layers/modules/global-setup');
const { isPath } = require('internal/test/layers/modules/resolver');
const { aliasesOf, compilerOptions, dialectOf } = require('internal/test/layers/modules/tsconfig');

const INCLUDE = ['**/*.{test,spec}.?(c|m)[jt]s?(x)'];
const LACKING = ['runner', 'resolveSnapshotPath', 'snapshotEnvironment', 'environmentMatchGlobs'];
const VALUED = `config root dir environment testTimeout hookTimeout retry reporter outputFile pool project mode exclude testNamePattern
  maxWorkers minWorkers maxConcurrency shard bail coverage.reporter coverage.provider coverage.include`.split(/\s+/);
const ALIASES = { c: 'config', r: 'root', t: 'testNamePattern' };
const PATHS_PLUGIN = 'vite-tsconfig-paths';
/** Plugins that only build or check, or that compile what minode compiles too. */
const HARMLESS_PLUGIN = /tsconfig-paths|[-/](dts|checker|eslint|swc|react|react-swc)($|\/)|codspeed/;

/** Merges two configurations: lists are joined, and objects merged. @param {unknown} base @param {unknown} added @returns {unknown} */
function mergeConfig(base, added) {
  if (base == null || added == null) return added ?? base;
  if (Array.isArray(base) || Array.isArray(added)) return [...listOf(base), ...listOf(added)];
  if (base.constructor !== Object || added.constructor !== Object) return added;
  const merged = Object.entries(added).map(([key, value]) => [key, mergeConfig(/** @type {Exports} */ (base)[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** The variables of a folder's `.env` files and of the environment that start with a prefix. @param {string} mode @param {string} folder @param {string | string[]} prefixes */
function loadEnv(mode, folder, prefixes = 'VITE_') {
  const files = ['', '.local', `.${mode}`, `.${mode}.local`].map((end) => path.resolve(folder, `.env${end}`)).filter(isFile);
  const variables = [...files.map((file) => require('util').parseEnv(readText(file))), process.env].flatMap((each) => Object.entries(each));
  return Object.fromEntries(variables.filter(([name]) => listOf(prefixes).some((prefix) => name.startsWith(prefix))));
}

/** A plugin is not loaded. All that it exports makes an object with its name. @param {string} name @returns {object} */
function pluginNamed(name) {
  return new Proxy(() => ({ name }), { get: (_, key) => (key === 'then' ? undefined : key === '__esModule' || pluginNamed(name)) });
}

/** @param {number} major */
function defaultsFor(major) {
  const tooling = ['**/dist/**', '**/cypress/**', '**/.{idea,cache,output,temp}/**', '**/{vite,vitest,jest,rollup,webpack,babel,eslint}.config.*'];
  const clocks = ['setTimeout', 'clearTimeout', 'setImmediate', 'clearImmediate', 'setInterval', 'clearInterval', 'Date'];
  return {
    include: INCLUDE,
    exclude: ['**/node_modules/**', '**/.git/**', ...(major < 4 ? tooling : [])],
    testTimeout: 5000,
    hookTimeout: 10_000,
    maxConcurrency: 5,
    retry: 0,
    clearMocks: major >= 5,
    coverage: { exclude: [] },
    sequence: { hooks: major < 2 ? 'parallel' : 'stack' },
    fakeTimers: { loopLimit: 10_000, shouldClearNativeTimers: true, ...(major < 3 && { toFake: clocks }) },
  };
}

/** Stand-ins for what a configuration imports, all of which would load vite. @param {ReturnType<typeof defaultsFor>} defaults */
function standIns(defaults) {
  const defineConfig = (/** @type {unknown} */ config) => config;
  const tooling = {
    defineConfig,
    defineProject: defineConfig,
    defineWorkspace: defineConfig,
    loadEnv,
    mergeConfig,
    configDefaults: defaults,
    coverageConfigDefaults: defaults.coverage,
    defaultInclude: defaults.include,
    defaultExclude: defaults.exclude,
  };
  return (/** @type {string} */ specifier) => {
    if (specifier === 'vite' || specifier === 'vitest/config') return tooling;
    return !isPath(specifier) && /plugin|^vite-|\/vite$/.test(specifier) ? pluginNamed(specifier) : undefined;
  };
}

/** @param {string | undefined} name @param {string} where */
function checkEnvironment(name, where) {
  if (name && name !== 'node') throw unsupported(`vitest's environment '${name}'`, where);
}

/** A file may name an environment of its own in a comment. @param {string} file */
function checkFile(file) {
  checkEnvironment(/(?:\/\/|\*)\s*@(?:vitest|jest)-environment\s+([\w-]+)/.exec(readText(file))?.[1], file);
}

/** @param {VitestOptions} options @param {string[]} plugins @param {string} where */
function check(options, plugins, where) {
  const lacking = LACKING.find((name) => listOf(Reflect.get(options, name)).length > 0);
  if (lacking) throw unsupported(`vitest's setting '${lacking}'`, where);
  if (options.browser === true || (options.browser && options.browser.enabled)) throw unsupported("vitest's setting 'browser'", where);
  checkEnvironment(options.environment, where);
  const plugin = plugins.find((name) => !HARMLESS_PLUGIN.test(name));
  if (plugin) throw unsupported(`vite's plugin '${plugin}'`, where);
}

/** @param {ViteAliases | undefined} given @param {string} root @returns {Alias[]} */
function toAliases(given = [], root) {
  const entries = Array.isArray(given) ? given : Object.entries(given).map(([find, replacement]) => ({ find, replacement }));
  return entries.map(({ find, replacement }) => ({
    find: typeof find === 'string' ? new RegExp(`^${RegExp.escape(find)}${find.endsWith('/') ? '' : '(?=/|$)'}`) : find,
    targets: isPath(replacement) ? [replacement, path.join(root, replacement)] : [replacement],
  }));
}

/** @param {TestProject} project @param {RunnerCommand} command @param {string | undefined} usualFile */
async function readConfiguration(project, command, usualFile) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true' });
  process.env.NODE_ENV ??= 'test';
  const { flags, operands } = parseFlags(command.args, VALUED, ALIASES);
  const file = flags.config ? path.resolve(project.folder, `${flags.config}`) : (usualFile ?? project.find(CONFIG_FILES.vite));
  if (file && !isFile(file)) throw settingError(`vitest's configuration ${file} cannot be found.`);
  const filters = operands.filter((word, index) => index > 0 || !['run', 'watch', 'dev'].includes(word));
  const shared = { flags, filters, major: project.majorVersion('vitest'), mode: `${flags.mode ?? 'test'}`, where: file ?? 'package.json' };
  const read = async (/** @type {string | undefined} */ name) =>
    /** @type {ViteConfig} */ ((name && (await loadConfig(name, standIns(defaultsFor(shared.major)), { mode: shared.mode, command: 'serve' }))) || {});
  const top = await read(file);
  const workspace = project.find(CONFIG_FILES.workspace);
  const entries = top.test?.projects ?? top.test?.workspace ?? (workspace && /** @type {VitestProjects} */ (await read(workspace)));
  const whole = await settingsOf(top, project.folder, shared);
  const chosen = listOf(flags.project);
  const parts = entries ? [] : [whole];
  for (const entry of listOf(entries)) {
    const places = typeof entry === 'string' ? project.partsAt(path.resolve(project.folder, entry), [...CONFIG_FILES.vitest, ...CONFIG_FILES.vite]) : [];
    const own = [];
    for (const { folder, file: name } of places) own.push({ vite: await read(name), folder });
    if (typeof entry !== 'string') {
      const { extends: base = shared.major >= 5 } = entry;
      const inherited = base === true ? top : base ? await read(path.resolve(project.folder, base)) : {};
      own.push({ vite: /** @type {ViteConfig} */ (mergeConfig(inherited, entry)), folder: project.folder });
    }
    for (const { vite, folder } of own) {
      const { name = path.basename(folder) } = vite.test ?? {};
      if (chosen.length === 0 || chosen.includes(typeof name === 'object' ? name.label : name)) parts.push(await settingsOf(vite, folder, shared));
    }
  }
  const { fileParallelism, threads, singleThread, maxWorkers, poolOptions = {} } = whole.config;
  const isSingle = singleThread || Object.values(poolOptions).some((pool) => pool.singleThread || pool.singleFork);
  const runsOneAtATime = fileParallelism === false || threads === false || `${maxWorkers}` === '1' || Boolean(isSingle);
  return { parts, runsOneAtATime, setUp: () => setUp([whole, ...parts]) };
}

/** Runs each `globalSetup`, and returns what undoes them. What they provide reaches the tests' processes in the environment. @param {VitestSettings[]} parts */
async function setUp(parts) {
  /** @type {unknown[]} */
  const undoers = [];
  /** @type {Exports} */
  const provided = {};
  /** @param {string} key @param {unknown} value */
  function provide(key, value) {
    provided[key] = value;
    process.env.MINODE_TEST_PROVIDED = JSON.stringify(provided);
  }
  const named = parts.flatMap((part) => listOf(part.config.globalSetup).map((name) => /** @type {const} */ ([name, part])));
  for (const [name, part] of new Map(named)) {
    const exports = await loadSetUp(name, part.root, part);
    undoers.unshift(await (exports.setup ?? exports.default)?.({ provide, config: part.config }), exports.teardown);
  }
  return async () => {
    for (const undo of undoers) if (typeof undo === 'function') await undo();
  };
}

/**
 * @param {ViteConfig} vite @param {string} folder
 * @param {{ flags: Exports, filters: string[], major: number, mode: string, where: string }} shared
 */
async function settingsOf(vite, folder, { flags, filters, major, mode, where }) {
  const defaults = defaultsFor(major);
  const { exclude: excluded, ...overrides } = flags;
  const given = /** @type {VitestOptions} */ ({ ...vite.test, ...overrides });
  const plugins = (await Promise.all(listOf(vite.plugins).flat(2))).filter((plugin) => plugin).map((plugin) => `${plugin?.name}`);
  check(given, plugins, where);
  const config = {
    ...defaults,
    ...given,
    sequence: { ...defaults.sequence, ...given.sequence },
    fakeTimers: { ...defaults.fakeTimers, ...given.fakeTimers },
  };
  const root = path.resolve(folder, config.root ?? vite.root ?? '.');
  const typescript = once(() => compilerOptions(root));
  const readsPaths = plugins.includes(PATHS_PLUGIN) || vite.resolve?.tsconfigPaths;

  function listFiles() {
    const base = path.resolve(root, config.dir ?? '.');
    const unwanted = [...config.exclude, ...listOf(excluded)].flatMap((glob) => [`!${glob}`, `!${glob}/**`]);
    const matcher = (/** @type {string[]} */ globs) => globMatcher([...globs, ...unwanted].map((glob) => glob.replace(/^(!?)(\.\/)?/, '$1').replace(`${base}/`, '')));
    const [isTest, isSource] = [matcher(config.include), matcher(listOf(config.includeSource))];
    return filesUnder(base).sort().filter((file) => {
      if (filters.length > 0 && !filters.some((filter) => file.includes(path.normalize(filter)))) return false;
      const name = file.slice(base.length + 1);
      return isTest(name) || (config.includeSource && isSource(name) && readText(file).includes('import.meta.vitest'));
    });
  }

  return {
    config,
    major,
    mode,
    root,
    listFiles,
    define: vite.define ?? {},
    variables: loadEnv(mode, root),
    dialectFor: (/** @type {string} */ name) => (/\.[cm]?tsx?$/.test(name) ? dialectOf(typescript(), 'es2015') : {}),
    resolving: {
      aliases: [...toAliases(config.alias, root), ...toAliases(vite.resolve?.alias, root), ...(readsPaths ? aliasesOf(typescript()) : [])],
      folders: readsPaths ? listOf(typescript().baseUrl) : [],
      extensions: vite.resolve?.extensions,
      conditions: [...listOf(vite.resolve?.conditions), ...listOf(vite.ssr?.resolve?.conditions)],
    },
  };
}

module.exports = { checkFile, readConfiguration, settingsOf };
