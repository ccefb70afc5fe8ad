// The modules of one test file, which it can mock and reset. They are kept apart from those of the matchers.

const path = require('path');
const { Module } = internalBinding('module');
const { pathToFileURL } = internalBinding('url');
const { evaluate } = require('internal/test/layers/modules/link');
const { isPackaged, isPath } = require('internal/test/layers/modules/resolver');

const nativeRequire = Module.createRequire('/');

/** Loads a file outside any registry. @param {string} id */
function loadNatively(id) {
  try {
    return nativeRequire(id);
  } catch (error) {
    if (/** @type {NodeError} */ (error)?.code !== 'ERR_REQUIRE_ASYNC_MODULE') throw error;
    return import(pathToFileURL(id).href);
  }
}

/** @param {string} file */
const needsCompiling = (file) => /\.[cm]?tsx?$/.test(file) || (/\.[cm]?jsx?$/.test(file) && !isPackaged(file));

/** @typedef {{ module: FileModule, running?: unknown }} Entry */

class Registry {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** What each mock has made. @type {Map<string, unknown>} */
  #made = new Map();
  /** What makes each mocked module. `undefined` asks for the real one. @type {Map<string, (() => unknown) | undefined>} */
  mocks = new Map();
  /** Imports that are under way. @type {Set<Promise<unknown>>} */
  pending = new Set();

  /** @param {RegistrySettings} settings */
  constructor(settings) {
    this.settings = settings;
    this.resolver = settings.resolver;
  }

  /** @param {string} id @param {(() => unknown) | undefined} make */
  setMock(id, make) {
    this.mocks.set(id, make);
    this.#made.delete(id);
  }

  /** Forgets what has been loaded, and returns the function that brings it back. */
  reset({ keepsMocks = false } = {}) {
    const [entries, made] = [this.#entries, this.#made];
    this.#entries = new Map();
    if (!keepsMocks) this.#made = new Map();
    return () => {
      this.#entries = entries;
      this.#made = made;
    };
  }

  /** The file in a `__mocks__` folder that stands in for a module. @param {string} specifier @param {string} id @param {string[]} roots */
  manualMock(specifier, id, roots) {
    const isOwn = isPath(specifier) || (id.startsWith('/') && !isPackaged(id));
    const stems = isOwn
      ? [path.join(path.dirname(id), '__mocks__', path.parse(id).name)]
      : roots.map((root) => path.join(root, '__mocks__', specifier.replace(/^node:/, '')));
    return stems.map((stem) => this.resolver.probe(stem)).find(Boolean);
  }

  /** The exports of a mock, which are made once. @param {string} id @param {() => unknown} make */
  made(id, make) {
    if (!this.#made.has(id)) this.#made.set(id, make());
    return this.#made.get(id);
  }

  /** @param {string} specifier @param {string} from @param {'import' | 'require'} kind */
  #mockFor(specifier, from, kind) {
    const implied = this.settings.impliedMock;
    if (this.mocks.size === 0 && !implied) return undefined;
    const id = this.resolver.identify(specifier, from, kind);
    const make = this.mocks.has(id) ? this.mocks.get(id) : implied?.(specifier, id, from);
    return make && { id, make };
  }

  /** @param {string} specifier @param {string} from @returns {unknown} */
  require(specifier, from) {
    const provided = this.settings.provide(specifier, from);
    if (provided) return provided;
    const mock = this.#mockFor(specifier, from, 'require');
    return mock ? this.made(mock.id, mock.make) : this.requireActual(specifier, from);
  }

  /** @param {string} specifier @param {string} from @returns {unknown} */
  requireActual(specifier, from) {
    const id = this.resolver.resolve(specifier, from, 'require');
    return this.#isOutside(id) ? nativeRequire(id) : this.#enter(id, from, undefined).module.exports;
  }

  /** @param {string} specifier @param {string} from @param {string[]} [chain] The modules that wait for this one. @returns {Promise<unknown>} */
  async import(specifier, from, chain = []) {
    const provided = this.settings.provide(specifier, from);
    if (provided) return provided;
    const mock = this.#mockFor(specifier, from, 'import');
    return mock && !chain.includes(mock.id) ? this.made(mock.id, mock.make) : this.importActual(specifier, from, chain);
  }

  /** @param {string} specifier @param {string} from @param {string[]} [chain] @returns {Promise<unknown>} */
  async importActual(specifier, from, chain = []) {
    const id = this.resolver.resolve(specifier, from, 'import');
    if (this.#isOutside(id)) return loadNatively(id);
    const entry = this.#enter(id, from, [...chain, id]);
    if (!chain.includes(id)) await entry.running;
    return entry.module.exports;
  }

  /** Runs a test or set-up file. @param {string} file */
  run(file) {
    return this.settings.dialect.isAsync ? this.importActual(file, file) : this.requireActual(file, file);
  }

  /** @param {string} id */
  #isOutside(id) {
    return id.startsWith('node:') || (isPackaged(id) && !this.settings.holdsPackages && !needsCompiling(id));
  }

  /** @param {string} file @param {string} from @param {string[] | undefined} chain Given if the file is imported. */
  #enter(file, from, chain) {
    const entries = this.#entries;
    const known = entries.get(file);
    if (known) return known;
    /** @type {FileModule} */
    const module = Reflect.construct(Module, [file, entries.get(from)?.module]);
    if (this.settings.holdsPackages) module.require = (specifier) => this.require(specifier, file);
    /** @type {Entry} */
    const entry = { module };
    entries.set(file, entry);
    try {
      if (needsCompiling(file)) entry.running = this.#evaluate(module, file, chain);
      else module.load(file);
    } catch (error) {
      entries.delete(file);
      throw error;
    }
    return entry;
  }

  /** @param {FileModule} module @param {string} file @param {string[] | undefined} chain */
  #evaluate(module, file, chain) {
    const { dialect, dialectFor, given, meta, holdsPackages } = this.settings;
    module.filename = file;
    module.paths = Module._nodeModulePaths(path.dirname(file));
    const isAsync = Boolean(chain && dialect.isAsync);
    /** @type {Importer} */
    const importer = {
      load: (specifier) => (isAsync ? this.import(specifier, file, chain) : this.require(specifier, file)),
      import: (specifier) => this.#importLater(specifier, file, module.loaded ? [] : chain),
      resolve: (specifier) => this.resolver.identify(specifier, file, 'import'),
      meta: meta?.(file),
    };
    const scope = { ...(holdsPackages && { require: this.#requireFor(module) }), ...given?.(file) };
    const running = evaluate(module, { ...dialect, ...dialectFor?.(file), isAsync }, importer, scope);
    const finish = () => (module.loaded = true);
    return isAsync && running instanceof Promise ? running.then(finish) : finish();
  }

  /** A `require` that resolves as this registry does. @param {FileModule} module */
  #requireFor(module) {
    const usual = Module.createRequire(module.filename);
    const { resolve: resolveAsUsual } = /** @type {{ resolve: Function }} */ (Object(usual));
    /** @param {string} specifier @param {object} [options] */
    const resolve = (specifier, options) =>
      options || Module.isBuiltin(specifier) ? resolveAsUsual(specifier, options) : this.resolver.resolve(specifier, module.filename, 'require');
    const members = { resolve: Object.assign(resolve, resolveAsUsual), main: this.#entries.get(this.settings.main ?? '')?.module };
    return Object.assign((/** @type {string} */ specifier) => module.require(specifier), usual, members);
  }

  /** `import()`. @param {string} specifier @param {string} from @param {string[] | undefined} chain */
  #importLater(specifier, from, chain) {
    const loading = Promise.resolve().then(() =>
      this.settings.dialect.isAsync ? this.import(specifier, from, chain) : this.require(specifier, from),
    );
    const forget = () => this.pending.delete(loading);
    this.pending.add(loading);
    loading.then(forget, forget);
    return loading;
  }
}

module.exports = { Registry, loadNatively };
