// The project whose tests are to run: its `package.json`, its installed packages and its files.

const { existsSync, globSync, readFileSync, readdirSync, realpathSync, statSync } = require('fs');
const path = require('path');
const { Module } = internalBinding('module');

/** @param {string} stem @param {string} extensions */
const spellings = (stem, extensions) => extensions.split(' ').map((extension) => `${stem}.${extension}`);

const CONFIG_FILES = {
  vitest: spellings('vitest.config', 'ts mts cts js mjs cjs'),
  vite: spellings('vite.config', 'ts mts cts js mjs cjs'),
  workspace: spellings('vitest.workspace', 'ts mts cts js mjs cjs json'),
  jest: spellings('jest.config', 'js ts mjs mts cjs cts json'),
  mocha: spellings('.mocharc', 'cjs js mjs yaml yml jsonc json'),
};

/** An error that ends the run with its message alone. @param {string} message */
const settingError = (message) => Object.assign(new Error(message), { code: 'ERR_TEST_SETTING' });

/** @param {string} setting @param {string} where */
const unsupported = (setting, where) =>
  settingError(`minode cannot run these tests: it lacks ${setting}, which ${where} asks for and which could change their results.`);

/** @param {string} file */
const isFile = (file) => existsSync(file) && statSync(file).isFile();

/** @param {string} file */
const readText = (file) => readFileSync(file, 'utf8').replace(/^\uFEFF/, '');

/** Reads JSON, which may have comments and trailing commas. @template T @param {string} file @returns {T} */
function readJson(file) {
  const text = readText(file)
    .replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, '$1')
    .replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g, '$1');
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw settingError(`${file} is not valid JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/** The first of `names` in `folder` or above it. @param {string} folder @param {string[]} names @returns {string | undefined} */
function findUp(folder, names) {
  const found = names.map((name) => path.join(folder, name)).find(isFile);
  return found ?? (folder === '/' ? undefined : findUp(path.dirname(folder), names));
}

/** Every file under a folder, but for packages and git's. @param {string} folder @returns {string[]} */
function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === 'node_modules' || entry.name === '.git') return [];
    return entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`;
  });
}

/** @param {string} pattern */
const isGlob = (pattern) => /[*?[{(]/.test(pattern);

/** Whether a path fits a list of globs, in which `!` excludes and a wildcard matches a leading dot. @param {string[]} globs */
function globMatcher(globs) {
  const { toMatcher } = require('internal/fs/glob-pattern');
  const unhide = (/** @type {string} */ text) => text.replace(/^\.\//, '').replace(/(^|\/)\./g, '$1\0');
  const rules = globs.map((glob) => {
    const excludes = /^!(?!\()/.test(glob);
    // A bare group of alternatives is allowed here, and means `@(a|b)`.
    return { excludes, test: toMatcher(unhide(glob.slice(Number(excludes))).replace(/(^|[^@?*+!])\(/g, '$1@(')) };
  });
  return (/** @type {string} */ file) => rules.findLast(({ test }) => test(unhide(file)))?.excludes === false;
}

/**
 * The files that a command line names. What is neither a file nor a glob picks out the suite's files that contain it.
 * @param {string[]} patterns @param {() => string[]} listSuite
 */
function selectFiles(patterns, listSuite) {
  if (patterns.length === 0) return listSuite();
  const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
  const chosen = patterns.flatMap((pattern) => {
    if (isFile(pattern)) return [pattern];
    if (isGlob(pattern) && !existsSync(pattern)) return globSync(pattern, { exclude }).filter(isFile).sort();
    return listSuite().filter((file) => file.includes(existsSync(pattern) ? path.join(path.resolve(pattern), '/') : pattern));
  });
  return [...new Set(chosen.map((file) => path.resolve(file)))];
}

class Project {
  constructor() {
    const file = findUp(process.cwd(), ['package.json']);
    this.folder = file ? path.dirname(file) : process.cwd();
    /** @type {Manifest} */
    this.manifest = (file && readJson(file)) || {};
  }

  /** The first of these files that the project has. @param {string[]} names */
  find(names, folder = this.folder) {
    return names.map((name) => path.resolve(folder, name)).find(isFile);
  }

  /**
   * The folders that an entry of a configuration's `projects` names, each with its own configuration if it has one.
   * @param {string} glob @param {string[]} configNames
   */
  partsAt(glob, configNames) {
    return globSync(glob).sort().flatMap((found) => {
      if (!isFile(found)) return { folder: found, file: this.find(configNames, found) };
      return /\.([cm]?[jt]s|json)$/.test(found) ? { folder: path.dirname(found), file: found } : [];
    });
  }

  /**
   * The folder of an installed package. Some package managers show a package only to those that depend on it, so each
   * name is looked for from the one before it.
   * @param {string[]} chain
   */
  locate(chain) {
    /** @type {string | undefined} */
    let found;
    let from = this.folder;
    for (const name of chain) {
      found = Module._nodeModulePaths(from).map((folder) => path.join(folder, name)).find(existsSync);
      if (found) from = found = realpathSync(found);
    }
    return found;
  }

  /** The exports of the last package in a chain. @param {string[]} chain */
  load(chain) {
    const [folder, name] = [this.locate(chain), chain[chain.length - 1]];
    if (!folder) throw settingError(`These tests need the package '${name}', which is not installed. Install the project's packages first.`);
    return Module.createRequire(path.join(folder, 'package.json'))(name);
  }

  /** The major version of an installed package, or infinity if there is none. @param {string} name */
  majorVersion(name) {
    const folder = this.locate([name]);
    return folder ? Number.parseInt(/** @type {Manifest} */ (readJson(`${folder}/package.json`)).version ?? '') : Infinity;
  }
}

/** @template T @param {T | T[] | null | undefined} value @returns {T[]} */
const listOf = (value) => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {{ value: T } | undefined} */
  let made;
  return () => (made ??= { value: make() }).value;
}

module.exports = { CONFIG_FILES, Project, filesUnder, findUp, globMatcher, isFile, isGlob, listOf, once, readJson, readText, selectFiles, settingError, unsupported };
