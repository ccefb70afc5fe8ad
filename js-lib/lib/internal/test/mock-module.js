// `mock.module`: gives `require` and `import` a stand-in for a module.

const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { Module, declaredFormat, detectFormat, readSource, resolveUrl } = internalBinding('module');
const { fileURLToPath, pathToFileURL } = internalBinding('url');
const { checkBoolean, checkObject } = internalBinding('validate');
const { registerHooks } = require('internal/module/hooks');

/**
 * @typedef {{ cache: boolean, exports: Record<string, unknown>, isModule: boolean, version: number,
 *   made?: unknown }} Mock
 */

/** Marks the URL under which an `import` gets a stand-in. A new number makes a new module. */
const VERSION = /[?&]node-test-mock=\d+$/;
const LOOK_UP = 'node:test mocked module';

/** By the URL of the real module. @type {Map<string, Mock>} */
const mocks = new Map();
let versions = 0;

/** What `require` gives: the default export, with the named ones on it. @param {Mock} mock */
function commonJsExports(mock) {
  if (mock.made !== undefined) return mock.made;
  const { default: main = {}, ...named } = mock.exports;
  if (Object(main) !== main && Object.keys(named).length > 0) {
    throw nodeError(
      'ERR_INVALID_STATE',
      'Cannot create mock because named exports cannot be applied to the provided default export.',
    );
  }
  const made = Object(main) === main ? Object.assign(Object(main), named) : main;
  if (mock.cache) mock.made = made;
  return made;
}

/** The text of a module that exports what the mock has. @param {string} url @param {Mock} mock */
function sourceOf(url, { exports, isModule }) {
  const names = [...new Set([...Object.keys(exports), ...(isModule ? [] : ['default'])])];
  const lines = names.map(
    (name, index) => `const $${index} = all[${JSON.stringify(name)}]; export { $${index} as ${JSON.stringify(name)} };`,
  );
  const lookUp = `import test from 'node:test'; const all = test[Symbol.for('${LOOK_UP}')](${JSON.stringify(url)});`;
  return [lookUp, ...lines].join('\n');
}

/** @param {string} url */
function importedExports(url) {
  const mock = mocks.get(url);
  return mock?.isModule ? mock.exports : mock && { ...mock.exports, default: commonJsExports(mock) };
}

/** @param {string} request @param {unknown} parent */
function requiredUrl(request, parent) {
  if (Module.isBuiltin(request)) return request.startsWith('node:') ? request : `node:${request}`;
  return pathToFileURL(Reflect.get(Module, '_resolveFilename')(request, parent, false)).href;
}

let isInstalled = false;

function install() {
  isInstalled = true;
  process.emitWarning('Module mocking is an experimental feature and might change at any time', 'ExperimentalWarning');
  Object.defineProperty(require('test'), Symbol.for(LOOK_UP), { value: importedExports });
  const load = Reflect.get(Module, '_load');
  /** @this {unknown} @param {string} request @param {unknown} parent @param {unknown[]} rest */
  function loadMocked(request, parent, ...rest) {
    const mock = mocks.size > 0 ? mocks.get(requiredUrl(request, parent)) : undefined;
    return mock ? commonJsExports(mock) : load.call(this, request, parent, ...rest);
  }
  Reflect.set(Module, '_load', loadMocked);
  registerHooks({
    resolve(specifier, context, next) {
      const resolved = /** @type {HookResult} */ (next(specifier, context));
      const { url = '' } = resolved;
      const mock = context.conditions?.includes('import') ? mocks.get(url) : undefined;
      if (mock === undefined) return resolved;
      const version = mock.cache ? mock.version : ++versions;
      return {
        url: `${url}${url.includes('?') ? '&' : '?'}node-test-mock=${version}`,
        format: 'module',
        importAttributes: {},
      };
    },
    load(versioned, context, next) {
      const url = versioned.replace(VERSION, '');
      const mock = url === versioned ? undefined : mocks.get(url);
      return mock ? { format: 'module', source: sourceOf(url, mock), shortCircuit: true } : next(versioned, context);
    },
  });
}

/** @param {Record<string, unknown>} options */
function exportsOf(options) {
  const { exports, namedExports } = options;
  if (exports === undefined) {
    const named = namedExports === undefined ? {} : checkObject(namedExports, 'options.namedExports');
    return { ...named, ...('defaultExport' in options && { default: options.defaultExport }) };
  }
  const clash = ['namedExports', 'defaultExport'].find((name) => name in options);
  if (clash) throw invalidArgValue('options.exports', exports, `cannot be used with 'options.${clash}'`);
  return { ...checkObject(exports, 'options.exports') };
}

/** Resolves as an `import` in the calling file would, or else as its `require`. @param {string} specifier */
function resolveFromCaller(specifier) {
  const [caller = `${process.cwd()}/[test]`] = internalBinding('util').callerPosition() ?? [];
  const parent = caller.startsWith('file:') ? caller : pathToFileURL(caller).href;
  try {
    return resolveUrl(specifier, parent);
  } catch (error) {
    if (!['ERR_MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'].includes(Object(error).code)) throw error;
    try {
      return pathToFileURL(Object(Module.createRequire(fileURLToPath(parent))).resolve(specifier)).href;
    } catch {
      throw error;
    }
  }
}

/** @param {string} url */
function isEsModule(url) {
  if (url.startsWith('node:')) return false;
  return (declaredFormat(url) ?? detectFormat(`${readSource(url)}`, url, url.endsWith('.ts'))).startsWith('module');
}

class MockModuleContext {
  #url;
  #mock;

  /** @param {string} url @param {Mock} mock */
  constructor(url, mock) {
    this.#url = url;
    this.#mock = mock;
  }

  restore() {
    if (mocks.get(this.#url) === this.#mock) mocks.delete(this.#url);
  }
}

/** @param {unknown} specifier @param {Record<string, unknown>} options */
function mockModule(specifier, options) {
  if (typeof specifier !== 'string' && !(specifier instanceof URL))
    throw invalidArgType('specifier', ['string', 'URL'], specifier);
  const cache = checkBoolean(checkObject(options, 'options').cache ?? false, 'options.cache');
  const exports = exportsOf(options);
  const url = resolveFromCaller(`${specifier}`);
  if (mocks.has(url)) throw nodeError('ERR_INVALID_STATE', `Cannot mock '${specifier}'. The module is already mocked.`);
  if (!isInstalled) install();
  const mock = { cache, exports, isModule: isEsModule(url), version: ++versions };
  mocks.set(url, mock);
  return new MockModuleContext(url, mock);
}

module.exports = { mockModule };
