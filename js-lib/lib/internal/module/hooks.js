// `module.registerHooks`, and where the loader asks the hooks. Those of `module.register` come after these.

const binding = internalBinding('module');
const { fileURLToPath, pathToFileURL } = internalBinding('url');
const { checkFunction, checkObject } = internalBinding('validate');
const { formatIfKnown, loadByDefault, resolveByDefault, runChain } = require('internal/module/chain');

/** @type {Registration[]} */
let registrations = [];
/** What an import falls to when these hooks pass it on. */
let importSteps = { resolve: resolveByDefault, load: loadByDefault };
/** What `resolve` gave for each file that `require` has yet to load. @type {Map<string, HookResult>} */
const resolvedFiles = new Map();

function announce() {
  binding.setHooked(registrations.length > 0 || importSteps.load !== loadByDefault, registrations.length > 0);
}

/** @param {typeof importSteps} steps */
function setImportSteps(steps) {
  importSteps = steps;
  announce();
}

class ModuleHooks {
  /** @param {Hook | undefined} resolve @param {Hook | undefined} load */
  constructor(resolve, load) {
    this.resolve = resolve;
    this.load = load;
    Object.freeze(this);
  }

  deregister() {
    registrations = registrations.filter(({ hooks }) => hooks !== this);
    announce();
  }
}

/** @param {Hooks} given */
function registerHooks(given) {
  const { resolve, load } = checkObject(given, 'hooks');
  if (resolve !== undefined) checkFunction(resolve, 'hooks.resolve');
  if (load !== undefined) checkFunction(load, 'hooks.load');
  const hooks = new ModuleHooks(resolve, load);
  registrations = [...registrations, { hooks }];
  announce();
  return hooks;
}

/** @param {'resolve' | 'load'} step @param {HookStep} last @param {string} subject @param {HookContext} context */
const run = (step, last, subject, context) =>
  /** @type {HookResult} */ (runChain(step, registrations, last, subject, context, false));

/** @param {HookResult} loaded */
function withText({ format, source }) {
  const text = source == null || typeof source === 'string' ? source : new TextDecoder().decode(source);
  return { format, source: text };
}

/** @param {string} specifier @param {string | undefined} parentURL @param {Record<string, string>} importAttributes */
function resolveImport(specifier, parentURL, importAttributes) {
  const context = { conditions: binding.usualConditions('import'), importAttributes, parentURL };
  const resolved = run('resolve', importSteps.resolve, specifier, context);
  return { ...resolved, importAttributes: resolved.importAttributes ?? importAttributes };
}

/** @param {HookResult & { url: string }} resolved */
function loadImport({ url, format, importAttributes }) {
  const context = { format, importAttributes, conditions: binding.usualConditions('import') };
  const loaded = run('load', importSteps.load, url, context);
  if (loaded.format == null) throw internalBinding('errors').nodeError('ERR_UNKNOWN_MODULE_FORMAT', loaded.format, url);
  return withText(loaded);
}

/** @param {string} filename */
function toUrl(filename) {
  if (binding.Module.isBuiltin(filename)) return filename.startsWith('node:') ? filename : `node:${filename}`;
  return filename.startsWith('/') ? pathToFileURL(filename).href : filename;
}

/** @param {string} url */
const toFilename = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url);

/** @param {string} request @param {{ filename?: string } | null} parent @param {boolean} isMain @param {unknown} options */
function resolveRequired(request, parent, isMain, options) {
  /** What the loader's own step found, in its own spelling. @type {string | undefined} */
  let found;
  /** @type {HookStep} */
  const last = (specifier, { conditions } = {}) => {
    found = binding.resolveFilename(toFilename(specifier), parent, isMain, options, conditions && [...conditions]);
    return { __proto__: null, url: toUrl(found) };
  };
  const parentURL = parent?.filename ? toUrl(parent.filename) : undefined;
  const context = { conditions: binding.usualConditions('require'), importAttributes: undefined, parentURL };
  const resolved = run('resolve', last, request, context);
  const filename = found !== undefined && toUrl(found) === resolved.url ? found : toFilename(`${resolved.url}`);
  resolvedFiles.set(filename, resolved);
  return filename;
}

/** @type {HookStep} */
function readRequired(url, { format = formatIfKnown(url) } = {}) {
  return { __proto__: null, format, source: format === 'builtin' ? null : binding.readSource(url).toString() };
}

/** @param {string} filename */
function loadRequired(filename) {
  const { url = toUrl(filename), format = formatIfKnown(url) } = resolvedFiles.get(filename) ?? {};
  resolvedFiles.delete(filename);
  const context = { format, importAttributes: undefined, conditions: binding.usualConditions('require') };
  return withText(run('load', readRequired, url, context));
}

module.exports = { loadImport, loadRequired, registerHooks, resolveImport, resolveRequired, setImportSteps };
