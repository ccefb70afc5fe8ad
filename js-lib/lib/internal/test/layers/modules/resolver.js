// Finds files as test runners do: through aliases, without extensions, and with `.js` standing for `.ts`.

const { realpathSync } = require('fs');
const path = require('path');
const { Module, resolveFilename, usualConditions } = internalBinding('module');
const { fileURLToPath } = internalBinding('url');
const { isFile } = require('internal/test/layers/project');
const { moduleAt } = require('internal/test/layers/modules/tsconfig');

const EXTENSIONS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json', '.cjs', '.cts'];

/** @param {string} specifier */
const isPath = (specifier) => /^(\.\.?(\/|$)|\/)/.test(specifier);

/** @param {string} file */
const isPackaged = (file) => file.includes('/node_modules/');

class Resolver {
  /** @type {Map<string, string>} */
  #known = new Map();

  /** @param {{ aliases?: Alias[], extensions?: string[], folders?: string[], conditions?: string[] }} settings `folders` are searched like `node_modules`. */
  constructor({ aliases = [], extensions = EXTENSIONS, folders = [], conditions = [] }) {
    this.aliases = aliases;
    this.extensions = extensions;
    this.folders = folders;
    this.conditions = conditions;
  }

  /** @param {string} stem */
  probe(stem) {
    const files = stem.endsWith('/') ? [] : [stem, ...this.extensions.map((extension) => stem + extension)];
    if (/\.[cm]?jsx?$/.test(stem)) files.push(stem.replace(/js(x?)$/, 'ts$1'), stem.replace(/\.js$/, '.tsx'));
    let found = files.find(isFile);
    if (!found && !isFile(`${stem}/package.json`)) found = this.extensions.map((extension) => `${stem}/index${extension}`).find(isFile);
    return found && realpathSync(found);
  }

  /** @param {string} specifier @param {string} from @param {'import' | 'require'} kind */
  #find(specifier, from, kind) {
    if (Module.isBuiltin(specifier)) return specifier.startsWith('node:') ? specifier : `node:${specifier}`;
    if (specifier.startsWith('file:')) specifier = fileURLToPath(specifier);
    const folder = path.dirname(from);
    const places = isPackaged(from) ? [] : isPath(specifier) ? [folder] : this.folders;
    for (const place of places) {
      const found = this.probe(path.resolve(place, specifier) + (/(^|\/)\.{0,2}$/.test(specifier) ? '/' : ''));
      if (found) return found;
    }
    return resolveFilename(specifier, moduleAt(from), false, undefined, [...usualConditions(kind), ...this.conditions]);
  }

  /**
   * A file's path, or `node:` and a built-in's name. Throws if there is none.
   * @param {string} specifier @param {string} from @param {'import' | 'require'} kind
   */
  resolve(specifier, from, kind) {
    const key = `${kind}\0${path.dirname(from)}\0${specifier}`;
    const known = this.#known.get(key);
    if (known) return known;
    const alias = this.aliases.find(({ find }) => specifier.search(find) !== -1);
    let failure;
    for (const target of alias ? alias.targets.map((target) => specifier.replace(alias.find, target)) : [specifier]) {
      try {
        const found = this.#find(target, from, kind);
        this.#known.set(key, found);
        return found;
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  /** The same for a mock, which may stand for a module that does not exist. @param {string} specifier @param {string} from @param {'import' | 'require'} kind */
  identify(specifier, from, kind) {
    try {
      return this.resolve(specifier, from, kind);
    } catch {
      return isPath(specifier) ? path.resolve(path.dirname(from), specifier) : specifier;
    }
  }
}

module.exports = { Resolver, isPackaged, isPath };
