// jest's settings, from its configuration and from the script that starts it.

const path = require('path');
const { Module } = internalBinding('module');
const { CONFIG_FILES, filesUnder, globMatcher, isFile, listOf, once, readJson, readText, settingError, unsupported } = require('internal/test/layers/project');
const { parseFlags } = require('internal/test/layers/script');
const { checkBabel } = require('internal/test/layers/modules/babel');
const { loadConfig } = require('internal/test/layers/modules/config-file');
const { loadSetUp } = require('internal/test/layers/modules/global-setup');
const { aliasesOf, compilerOptions, dialectOf } = require('internal/test/layers/modules/tsconfig');

const DEFAULTS = {
  testMatch: ['**/__tests__/**/*.?([mc])[jt]s?(x)', '**/?(*.)+(spec|test).?([mc])[jt]s?(x)'],
  testPathIgnorePatterns: ['/node_modules/'],
  moduleFileExtensions: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx', 'json', 'node'],
  moduleDirectories: ['node_modules'],
  coveragePathIgnorePatterns: ['/node_modules/'],
  transformIgnorePatterns: ['/node_modules/'],
  roots: ['<rootDir>'],
  testTimeout: 5000,
  maxConcurrency: 5,
};
const LACKING = ['automock', 'filter', 'resolver', 'runner', 'runtime', 'snapshotResolver'];
const VALUED = `config testEnvironment rootDir roots testTimeout testMatch testRegex testPathPattern testPathPatterns testNamePattern
  testPathIgnorePatterns maxWorkers maxConcurrency reporters coverageDirectory coverageReporters coverageProvider collectCoverageFrom
  outputFile preset setupFiles setupFilesAfterEnv projects selectProjects shard seed globalSetup globalTeardown`.split(/\s+/);
const ALIASES = { c: 'config', env: 'testEnvironment', t: 'testNamePattern', w: 'maxWorkers', i: 'runInBand' };
/** The transforms that only turn TypeScript and ES modules into CommonJS, as minode does. */
const KNOWN_TRANSFORM = /(^|\/)(babel-jest|ts-jest|@swc\/jest|@swc-node\/jest|esbuild-jest|@sucrase\/jest-plugin)(\/|$)/;

/** @param {JestTransformOptions} [options] @returns {JestConfig} */
const tsJestPreset = (options = {}) => ({ transform: { '\\.tsx?$': ['ts-jest', options] } });

/** Stand-ins for what a configuration imports. ts-jest itself would load the whole of TypeScript. @param {string} specifier */
function provide(specifier) {
  if (specifier === 'jest' || specifier === 'jest-config') return { defaults: DEFAULTS, defineConfig: (/** @type {object} */ config) => config };
  if (!/^ts-jest(\/|$)/.test(specifier)) return undefined;
  const kinds = ['Default', 'DefaultEsm', 'JsWithTs', 'JsWithTsEsm', 'JsWithBabel', 'JsWithBabelEsm'];
  return {
    ...Object.fromEntries(kinds.map((kind) => [`create${kind}Preset`, tsJestPreset])),
    ...Object.fromEntries(['defaults', 'defaultsESM', 'jsWithTs', 'jsWithTsESM', 'jsWithBabel'].map((name) => [name, tsJestPreset()])),
    /** @param {Record<string, string[]>} paths */
    pathsToModuleNameMapper(paths, { prefix = '' } = {}) {
      const placed = (/** @type {string} */ target) => (target === '$&' ? '$0' : target.replace(/^\/\0\//, prefix && path.join(prefix, '/')));
      return Object.fromEntries(aliasesOf({ paths, baseUrl: '/\0' }).map(({ find, targets }) => [find.source, targets.map(placed)]));
    },
  };
}

/** @param {JestConfig} config @param {string} rootDir @returns {Promise<JestConfig>} */
async function withPreset(config, rootDir) {
  const { preset: name } = config;
  if (!name) return config;
  let preset = tsJestPreset();
  if (!/^ts-jest(\/|$)/.test(name)) {
    const places = /^[./]/.test(name) ? [rootDir] : Module._nodeModulePaths(rootDir);
    const ends = ['', ...['json', 'js', 'cjs', 'mjs'].map((extension) => `/jest-preset.${extension}`)];
    const file = places.flatMap((place) => ends.map((end) => path.resolve(place, name + end))).find(isFile);
    if (!file) throw settingError(`jest's preset '${name}' cannot be found.`);
    preset = /** @type {JestConfig} */ (await loadConfig(file, provide));
  }
  return {
    ...preset,
    ...config,
    transform: { ...preset.transform, ...config.transform },
    moduleNameMapper: { ...config.moduleNameMapper, ...preset.moduleNameMapper, ...config.moduleNameMapper },
    setupFiles: [...listOf(preset.setupFiles), ...listOf(config.setupFiles)],
    setupFilesAfterEnv: [...listOf(preset.setupFilesAfterEnv), ...listOf(config.setupFilesAfterEnv)],
  };
}

/** @param {string | undefined} name @param {string} where */
function checkEnvironment(name, where) {
  if (name && !/(^|jest-environment-)node($|\/)/.test(name)) throw unsupported(`jest's testEnvironment '${name}'`, where);
}

/** A file may name an environment of its own in its first comment. @param {string} file */
function checkFile(file) {
  const [comment = ''] = /^\s*\/\*[^]*?\*\//.exec(readText(file)) ?? [];
  checkEnvironment(/@jest-environment\s+([^\s*]+)/.exec(comment)?.[1], file);
}

/** @param {JestConfig} config @param {string} where */
function check(config, where) {
  const lacking = LACKING.find((name) => listOf(config[name] || undefined).length > 0 && config[name] !== 'jest-runner');
  if (lacking) throw unsupported(`jest's setting '${lacking}'`, where);
  if (config.testRunner && !/circus|jasmine2/.test(config.testRunner)) throw unsupported(`jest's testRunner '${config.testRunner}'`, where);
  checkEnvironment(config.testEnvironment, where);
  for (const [name] of Object.values(config.transform ?? {}).map(listOf)) {
    if (!KNOWN_TRANSFORM.test(`${name}`)) throw unsupported(`jest's transform '${name}'`, where);
  }
}

/** How the project's transform compiles a file. @param {JestConfig} config @param {TestProject} project @param {string} rootDir */
async function readDialects(config, project, rootDir) {
  const transforms = Object.values(config.transform ?? { '': 'babel-jest' }).map((entry) => (Array.isArray(entry) ? entry : /** @type {const} */ ([entry])));
  if (transforms.some(([name]) => name.includes('babel-jest'))) await checkBabel(project);
  const tsJest = transforms.findLast(([name]) => name.includes('ts-jest'));
  const { tsconfig } = { .../** @type {JestTransformOptions} */ (config.globals?.['ts-jest']), ...tsJest?.[1] };
  const named = typeof tsconfig === 'string' ? tsconfig.replace('<rootDir>', rootDir) : undefined;
  const typed = once(() => {
    const options = { ...compilerOptions(rootDir, named), ...(typeof tsconfig === 'object' && tsconfig) };
    return { ...dialectOf(options, tsJest ? 'es2015' : 'esnext'), isTsc: Boolean(tsJest) };
  });
  return (/** @type {string} */ file) => (/\.[cm]?tsx?$/.test(file) ? typed() : {});
}

/** @param {string | undefined} file @param {string} folder @returns {Promise<JestConfig>} */
async function readConfig(file, folder) {
  if (file && !isFile(file)) throw settingError(`jest's configuration ${file} cannot be found.`);
  if (file && path.basename(file) !== 'package.json') return Object(await loadConfig(file, provide));
  const manifest = path.join(folder, 'package.json');
  return (isFile(manifest) && /** @type {Manifest} */ (readJson(manifest)).jest) || {};
}

/** @param {TestProject} project @param {RunnerCommand} command @param {string | undefined} usualFile */
async function readConfiguration(project, command, usualFile) {
  process.env.NODE_ENV ??= 'test';
  const { flags, operands } = parseFlags(command.args, VALUED, ALIASES);
  const file = flags.config ? path.resolve(project.folder, `${flags.config}`) : usualFile;
  const folder = file ? path.dirname(file) : project.folder;
  const npmSettings = project.find(['.npmrc']);
  const nodeOptions = [...command.lead, command.env.NODE_OPTIONS, process.env.NODE_OPTIONS, npmSettings && readText(npmSettings)];
  const shared = { operands, hasEsModules: nodeOptions.join().includes('--experimental-vm-modules'), where: file ?? 'package.json' };
  const top = { ...(await readConfig(file, folder)), ...flags };
  const whole = await settingsOf(project, top, folder, shared);
  const { rootDir } = whole;
  const chosen = listOf(top.selectProjects);
  const parts = top.projects ? [] : [whole];
  for (const entry of listOf(top.projects)) {
    const places = typeof entry === 'string' ? project.partsAt(path.resolve(rootDir, entry.replace('<rootDir>', '.')), CONFIG_FILES.jest) : [];
    const own = typeof entry === 'string' ? [] : [{ config: entry, folder: rootDir }];
    for (const place of places) own.push({ config: await readConfig(place.file, place.folder), folder: place.folder });
    for (const { config, folder: home } of own) {
      const name = typeof config.displayName === 'object' ? config.displayName.name : config.displayName;
      const inherited = top.testTimeout === undefined ? {} : { testTimeout: top.testTimeout };
      if (chosen.length === 0 || chosen.includes(`${name}`)) parts.push(await settingsOf(project, { ...inherited, ...config, ...flags }, home, shared));
    }
  }
  const runsOneAtATime = Boolean(top.runInBand) || `${top.maxWorkers}` === '1';
  return { parts, runsOneAtATime, setUp: () => setUp([whole, ...parts]) };
}

/** Runs each `globalSetup`, and returns what runs each `globalTeardown`. @param {JestSettings[]} parts */
async function setUp(parts) {
  /** @param {'globalSetup' | 'globalTeardown'} setting */
  async function run(setting) {
    for (const [name, part] of new Map(parts.map((each) => [each.rooted(each.config[setting] ?? ''), each]))) {
      if (name) await (await loadSetUp(name, part.rootDir, part)).default?.(part.config, part.config);
    }
  }
  await run('globalSetup');
  return () => run('globalTeardown');
}

/**
 * @param {TestProject} project @param {JestConfig} own @param {string} folder
 * @param {{ operands: string[], hasEsModules: boolean, where: string }} shared
 */
async function settingsOf(project, own, folder, { operands, hasEsModules, where }) {
  const rootDir = path.resolve(folder, own.rootDir?.replace('<rootDir>', '.') ?? '.');
  const given = await withPreset(own, rootDir);
  check(given, where);
  /** @type {typeof DEFAULTS & JestConfig} */
  const config = { ...DEFAULTS, ...given };

  const rooted = (/** @type {string} */ text) => text.replace(/<rootDir>\/?/g, path.join(rootDir, '/'));
  const places = (/** @type {string | string[] | undefined} */ list) => listOf(list).map((place) => path.resolve(rootDir, rooted(place)));
  const regExps = (/** @type {unknown[]} */ ...lists) =>
    lists.flatMap(listOf).map((source) => (source instanceof RegExp ? source : new RegExp(`${source}`.replace('<rootDir>', RegExp.escape(rootDir)))));
  const roots = places(config.roots);
  const extensions = config.moduleFileExtensions.map((extension) => `.${extension}`);

  function listFiles() {
    const named = regExps(config.testRegex || undefined);
    const fitsGlobs = globMatcher(named.length > 0 ? [] : listOf(config.testMatch).map(rooted));
    const ignored = regExps(config.testPathIgnorePatterns, config.modulePathIgnorePatterns);
    const wanted = regExps(operands, config.testPathPattern, config.testPathPatterns);
    return [...new Set(roots.flatMap(filesUnder))].sort().filter((candidate) => {
      const fits = (/** @type {RegExp} */ pattern) => pattern.test(candidate);
      if (!extensions.includes(path.extname(candidate)) || ignored.some(fits)) return false;
      return (named.some(fits) || fitsGlobs(candidate)) && (wanted.length === 0 || wanted.some(fits));
    });
  }

  return {
    config,
    rootDir,
    roots,
    listFiles,
    rooted,
    hasEsModules,
    dialectFor: await readDialects(config, project, rootDir),
    resolving: {
      extensions,
      folders: places([...listOf(config.modulePaths), ...config.moduleDirectories.filter((name) => !name.endsWith('node_modules'))]),
      conditions: config.testEnvironmentOptions?.customExportConditions,
      // A mapping replaces the whole of a name, however little of it the pattern matches.
      aliases: Object.entries(config.moduleNameMapper ?? {}).map(([pattern, targets]) => ({
        find: new RegExp(`^[^]*?(?:${pattern})[^]*`),
        targets: listOf(targets).map((target) => rooted(target).replaceAll('$0', '$$&')),
      })),
    },
  };
}

module.exports = { checkFile, readConfiguration, settingsOf };
