// mocha's settings: from the script that starts it, `MOCHA_OPTIONS`, its configuration and `package.json`, in that order.

const { existsSync, globSync, readdirSync, statSync } = require('fs');
const path = require('path');
const { globMatcher, isFile, listOf, readText, settingError, unsupported } = require('internal/test/layers/project');
const { camelCase, commandsIn, parseFlags } = require('internal/test/layers/script');

const LISTS = ['extension', 'file', 'global', 'ignore', 'require', 'import', 'loader', 'nodeOption', 'spec'];
const VALUED = [...LISTS, ...'config package opts ui timeout slow retries grep fgrep reporter reporterOption jobs watchFiles watchIgnore compilers'.split(' ')];
/** @type {Record<string, string>} */
const ALIASES = {
  A: 'asyncOnly', b: 'bail', f: 'fgrep', g: 'grep', i: 'invert', j: 'jobs', n: 'nodeOption', O: 'reporterOption', r: 'require', R: 'reporter',
  s: 'slow', S: 'sort', t: 'timeout', u: 'ui', exclude: 'ignore', globals: 'global', timeouts: 'timeout', 'experimental-loader': 'loader',
  'reporter-options': 'reporterOption',
};
const LACKING = ['delay', 'allowUncaught', 'compilers', 'dryRun'];
/** The modules that only compile TypeScript or ES modules, which minode does itself. */
const COMPILER = /^(ts-node|tsx|esm|esbuild-register|sucrase|tsimp|jiti|@babel\/register|babel-register|@swc\/register|@swc-node\/register|@esbuild-kit|tsconfig-paths|source-map-support)(\/|$)/;

/** A time such as `2000` or `5s`, in milliseconds. @param {unknown} time */
function toMilliseconds(time) {
  const [, count, unit = 'ms'] = /^([\d.]+)\s*(ms|s|m|h)?/.exec(`${time}`) ?? [];
  return count === undefined ? 0 : Number(count) * ({ s: 1000, m: 60_000, h: 3_600_000 }[unit] ?? 1);
}

/** @param {string[]} args @returns {Record<string, unknown>} */
function fromArguments(args) {
  const { flags, operands } = parseFlags(args, VALUED, ALIASES);
  return { ...flags, spec: [...listOf(flags.spec), ...operands] };
}

/** @param {TestProject} project @param {string} file @returns {Promise<unknown>} */
async function readConfig(project, file) {
  if (!isFile(file)) throw settingError(`mocha's configuration ${file} cannot be found.`);
  if (/\.ya?ml$/.test(file)) return /** @type {{ load(text: string): unknown }} */ (project.load(['mocha', 'js-yaml'])).load(readText(file));
  if (!/\.[cm]?js$/.test(file)) return require('internal/test/layers/project').readJson(file);
  return require('internal/test/layers/modules/config-file').loadConfig(file, () => undefined);
}

/** Lists are joined. Of any other setting, the first source that has it decides. @param {unknown[]} sources @returns {MochaOptions} */
function merge(sources) {
  /** @type {Record<string, unknown>} */
  const options = Object.fromEntries(LISTS.map((name) => [name, []]));
  for (const [spelling, value] of sources.flatMap((source) => Object.entries(source ?? {}))) {
    const name = ALIASES[spelling] ?? camelCase(spelling);
    if (LISTS.includes(name)) options[name] = [...listOf(options[name]), ...listOf(value)];
    else options[name] ??= listOf(value).at(-1);
  }
  return /** @type {MochaOptions} */ (options);
}

/** The files that one `spec` stands for. @param {string} spec @param {string[]} extensions @param {boolean} isRecursive @returns {string[]} */
function lookUp(spec, extensions, isRecursive) {
  if (!existsSync(spec)) {
    const matches = [spec, ...extensions.map((extension) => spec + extension)].map((glob) => globSync(glob).filter(isFile));
    return (matches.find((files) => files.length > 0) ?? []).sort((a, b) => a.localeCompare(b, 'en'));
  }
  if (isFile(spec)) return [spec];
  return readdirSync(spec).sort().flatMap((name) => {
    const entry = path.join(spec, name);
    if (isFile(entry)) return !name.startsWith('.') && extensions.some((extension) => name.endsWith(extension)) ? [entry] : [];
    return isRecursive && existsSync(entry) && statSync(entry).isDirectory() ? lookUp(entry, extensions, true) : [];
  });
}

/** @param {TestProject} project @param {RunnerCommand} command @param {string | undefined} usualFile */
async function readSettings(project, command, usualFile) {
  const flags = fromArguments(command.args);
  const file = flags.config === false ? undefined : flags.config ? path.resolve(project.folder, `${flags.config}`) : usualFile;
  const optsFile = project.majorVersion('mocha') < 8 ? project.find([`${flags.opts ?? 'test/mocha.opts'}`]) : undefined;
  const nodeArguments = [...command.lead, ...commandsIn(command.env.NODE_OPTIONS ?? '').flat()];
  const { require: preloads, import: imports, loader } = command.lead.includes('nyc') ? {} : fromArguments(nodeArguments);
  const options = merge([
    flags,
    fromArguments(commandsIn(process.env.MOCHA_OPTIONS ?? '').flat()),
    file && (await readConfig(project, file)),
    project.manifest.mocha,
    optsFile && fromArguments(commandsIn(readText(optsFile).replace(/^#.*/gm, '')).flat()),
    { require: preloads, import: imports, loader },
  ]);
  const where = file ?? 'package.json';
  const lacking = LACKING.find((name) => options[name]);
  if (lacking) throw unsupported(`mocha's setting '${lacking}'`, where);
  const { ui = 'bdd' } = options;
  if (ui !== 'bdd' && ui !== 'tdd') throw unsupported(`mocha's ui '${ui}'`, where);

  const fromNode = fromArguments(options.nodeOption.map((option) => `--${option}`));
  const loaders = [...options.loader, ...listOf(fromNode.loader)].map(String);
  const modules = [...options.import, ...listOf(fromNode.import), ...listOf(fromNode.require), ...options.require].map(String);
  const custom = loaders.find((name) => !COMPILER.test(name));
  if (custom) throw unsupported(`the loader '${custom}'`, where);
  const compilers = [...loaders, ...modules].filter((name) => COMPILER.test(name) && !name.startsWith('source-map'));
  if (compilers.some((name) => name.includes('babel'))) await require('internal/test/layers/modules/babel').checkBabel(project);

  const named = options.extension.flatMap((list) => list.split(','));
  const extensions = (named.length > 0 ? named : ['js', 'cjs', 'mjs']).map((extension) => extension.replace(/^\.?/, '.'));
  const inProject = (/** @type {string} */ name) => path.resolve(project.folder, name);
  /** @param {string[]} specs */
  function listFiles(specs) {
    const isIgnored = globMatcher(options.ignore.map(inProject));
    const files = [...new Set(specs.flatMap((spec) => lookUp(spec, extensions, Boolean(options.recursive))))].filter((name) => !isIgnored(name));
    return options.sort ? files.sort() : files;
  }
  return {
    options,
    ui: /** @type {'bdd' | 'tdd'} */ (ui),
    compilers,
    listFiles,
    specs: (options.spec.length > 0 ? options.spec : ['test']).map(inProject),
    firstFiles: options.file.map(inProject),
    required: modules.filter((name) => !COMPILER.test(name)),
  };
}

module.exports = { readSettings, toMilliseconds };
