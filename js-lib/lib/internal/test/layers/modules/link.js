// Runs a file as a function, and is the `__link` through which that imports and exports.
// runtime/transpile/src/function writes the other side.

const path = require('path');
const { setSourceMaps, toFunction } = internalBinding('module');
const { pathToFileURL } = internalBinding('url');
const { isModuleNamespaceObject } = internalBinding('types');
const { readText } = require('internal/test/layers/project');

setSourceMaps(true, false);

/** @param {unknown} exports @returns {exports is Exports} */
const isNamespace = (exports) => isModuleNamespaceObject(exports) || Boolean(/** @type {Exports} */ (exports)?.__esModule);

/** What `import * as` gives. CommonJS is shown as itself with a `default`, so that a spy on it reaches every user. @param {unknown} exports @returns {Exports} */
function namespaceOf(exports) {
  if (isNamespace(exports)) return exports;
  if (Object(exports) !== exports) return { default: exports };
  return new Proxy(/** @type {Exports} */ (exports), { get: (target, key) => (key === 'default' ? target : target[key]) });
}

/** @param {Exports} exports @param {string} name @param {unknown} value */
function setExport(exports, name, value) {
  Object.defineProperty(exports, name, { value, writable: true, enumerable: true, configurable: true });
}

/** @param {Exports} exports @param {string} name @param {() => unknown} get */
function setLiveExport(exports, name, get) {
  const set = (/** @type {unknown} */ value) => setExport(exports, name, value);
  Object.defineProperty(exports, name, { get, set, enumerable: true, configurable: true });
}

/** What TypeScript's older decorators compile to. Metadata is kept only if the project has loaded a library for it. */
const babelHelpers = {
  /** @param {(Function | undefined)[]} decorators @param {object} target @param {string} [key] @param {PropertyDescriptor | null} [given] */
  decorate(decorators, target, key, given) {
    const applied = decorators.filter((decorator) => decorator !== undefined).reverse();
    if (key === undefined) return applied.reduce((result, decorator) => decorator(result) || result, target);
    const first = given === null ? Object.getOwnPropertyDescriptor(target, key) : given;
    const last = applied.reduce((result, decorator) => decorator(target, key, result) || result, first);
    return last && Object.defineProperty(target, key, last);
  },
  /** @type {(index: number, decorator: Function) => (target: object, key: string) => void} */
  decorateParam: (index, decorator) => (target, key) => void decorator(target, key, index),
  /** @type {(key: string, value: unknown) => unknown} */
  decorateMetadata: (key, value) => /** @type {{ metadata?: Function }} */ (Reflect).metadata?.(key, value),
};

class Link {
  namespace = namespaceOf;

  /** @param {FileModule} module @param {Importer} importer @param {boolean} isAsync */
  constructor(module, importer, isAsync) {
    this.exports = /** @type {Exports} */ (module.exports);
    this.load = importer.load;
    this.import = async (/** @type {unknown} */ specifier) => namespaceOf(await importer.import(`${specifier}`));
    this.isAsync = isAsync;
    const { filename } = module;
    this.meta = {
      url: pathToFileURL(filename).href,
      filename,
      dirname: path.dirname(filename),
      resolve(/** @type {string} */ specifier) {
        const found = importer.resolve(specifier);
        return found.startsWith('/') ? pathToFileURL(found).href : found;
      },
      ...importer.meta,
    };
  }

  /** @param {[string, () => unknown][]} getters */
  declare(getters) {
    Object.defineProperty(this.exports, '__esModule', { value: true });
    if (this.isAsync) Object.defineProperty(this.exports, Symbol.toStringTag, { value: 'Module' });
    for (const [name, get] of getters) setLiveExport(this.exports, name, get);
  }

  /** Exports that can no longer change become plain properties, which every library of spies can replace. @param {string[]} names */
  fix(names) {
    for (const name of names) setExport(this.exports, name, this.exports[name]);
  }

  /** @param {Exports} source */
  exportAll(source) {
    for (const name of Object.keys(source)) {
      if (name !== 'default' && !Object.hasOwn(this.exports, name)) setLiveExport(this.exports, name, () => source[name]);
    }
  }

  /** @param {unknown} exports */
  withDefault(exports) {
    return isNamespace(exports) ? exports : { default: exports };
  }
}

/**
 * Runs a module's file. The result is a promise if the dialect is asynchronous and the file is an ES module.
 * @param {FileModule} module
 * @param {Dialect} dialect
 * @param {Importer} importer
 * @param {Record<string, unknown>} given The names that the file sees, beside those of CommonJS.
 * @returns {unknown}
 */
function evaluate(module, dialect, importer, given) {
  const { filename } = module;
  const scope = { ...given, babelHelpers };
  const { code, isModule } = toFunction(readText(filename), filename, Object.keys(scope), dialect);
  const body = module._compile(code, filename, 'commonjs')(...Object.values(scope));
  return body.call(isModule ? undefined : module.exports, new Link(module, importer, Boolean(dialect.isAsync)));
}

module.exports = { evaluate, isNamespace, namespaceOf };
