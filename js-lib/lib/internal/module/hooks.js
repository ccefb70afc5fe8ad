// `module.registerHooks`, and where the loader asks the hooks. Those of `module.register` come after these.

const binding = internalBinding('module');
const { fileURLToPath, pathToFileURL } = internalBinding('url');
const { checkFunction, checkObject } = internalBinding('validate');
const { nodeError } = internalBinding('errors');
const steps = require('internal/module/steps');

const { badProperty, formatIfKnown, loadByDefault, resolveByDefault } = steps;

/** The formats for which `load` must give a source. */
const SOURCED = ['module', 'module-typescript', 'json', 'wasm'];

/** @type {Registration[]} */
let registrations = [];
/** What an import falls to when these hooks pass it on. */
let importSteps = { resolve: resolveByDefault, load: loadByDefault };
/** What `resolve` gave for each file that `require` has yet to load. @type {Map<string, HookResult & { isImport?: boolean }>} */
const resolvedFiles = new Map();
/** CommonJS files whose source came from `module.register`'s hooks. What they require goes through those too. @type {Set<unknown>} */
const hookedFiles = new Set();

function announce() {
  binding.setHooked(registrations.length > 0 || importSteps.load !== loadByDefault, registrations.length + hookedFiles.size > 0);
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

/** @param {'resolve' | 'load'} step @param {string} subject @param {HookResult} result */
function checkResult(step, subject, result) {
  if (step === 'load') {
    steps.checkSource(result, step, subject.startsWith('node:') || result.format === 'builtin' || result.format === 'commonjs');
  } else if (typeof result.url !== 'string') {
    throw badProperty('a URL string', 'url', step, result.url);
  }
  steps.checkAttributes(result, step);
  steps.checkFormat(result, step);
  return result;
}

/**
 * Calls the hooks for one step, from the latest registered to `last`.
 * @param {'resolve' | 'load'} step @param {HookStep} last @param {string} subject the specifier, or the URL @param {HookContext} context
 */
function run(step, last, subject, context) {
  const links = registrations.flatMap(({ hooks }) => hooks[step] ?? []);
  /** @param {number} index @param {string} asked @returns {HookResult} */
  function enter(index, asked) {
    if (index < 0) return /** @type {HookResult} */ (last(asked, context));
    let passedOn = false;
    /** @type {HookStep} */
    const nextStep = (passed, changes) => {
      passedOn = true;
      Object.assign(context, changes);
      return enter(index - 1, passed);
    };
    const result = /** @type {HookResult} */ (Object(links[index].call(undefined, asked, context, nextStep)));
    if (!passedOn && !result.shortCircuit) throw badProperty('true', 'shortCircuit', step, result.shortCircuit);
    return checkResult(step, `${asked}`, result);
  }
  return enter(links.length - 1, subject);
}

/** @param {HookResult} loaded */
function withText({ format, source }) {
  const isText = source == null || typeof source === 'string' || format === 'wasm';
  return { format, source: isText ? source : new TextDecoder().decode(source) };
}

/** @param {string} specifier @param {string | undefined} parentURL @param {Record<string, string>} importAttributes */
function resolveImport(specifier, parentURL, importAttributes) {
  const context = { conditions: binding.usualConditions('import'), importAttributes, parentURL };
  const resolved = run('resolve', importSteps.resolve, specifier, context);
  return { ...resolved, importAttributes: resolved.importAttributes ?? importAttributes };
}

/** @param {HookResult & { url: string }} resolved */
function loadImport({ url, format, importAttributes }) {
  const isOnThread = registrations.length === 0;
  const context = { format, importAttributes, ...(!isOnThread && { conditions: binding.usualConditions('import') }) };
  const loaded = run('load', importSteps.load, url, context);
  if (loaded.format == null) {
    if (isOnThread || loaded.source == null) throw nodeError('ERR_UNKNOWN_MODULE_FORMAT', loaded.format, url);
  } else if (SOURCED.includes(loaded.format)) {
    steps.checkSource(loaded, 'load', false);
  }
  if (isOnThread && loaded.format === 'commonjs' && loaded.source != null) {
    hookedFiles.add(toFilename(url));
    announce();
  }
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
    found = binding.resolveFilename(toFilename(specifier), parent, isMain, options, steps.toConditions(conditions));
    return { __proto__: null, url: toUrl(found) };
  };
  const parentURL = parent?.filename ? toUrl(parent.filename) : undefined;
  if (hookedFiles.has(parent?.filename)) return resolveAsImport(binding.Module.isBuiltin(request) ? request : `${Object(last(request)).url}`, parentURL);
  const context = { conditions: binding.usualConditions('require'), importAttributes: undefined, parentURL };
  const resolved = run('resolve', last, request, context);
  const filename = found !== undefined && toUrl(found) === resolved.url ? found : toFilename(`${resolved.url}`);
  resolvedFiles.set(filename, resolved);
  return filename;
}

/** @param {string} specifier @param {string | undefined} parentURL */
function resolveAsImport(specifier, parentURL) {
  const resolved = resolveImport(specifier, parentURL, specifier.endsWith('.json') ? { type: 'json' } : {});
  const filename = toFilename(`${resolved.url}`);
  resolvedFiles.set(filename, { ...resolved, isImport: true });
  return filename;
}

/** @type {HookStep} */
function readRequired(url, { format } = {}) {
  if (url.startsWith('node:')) return { source: null, format: 'builtin' };
  return { source: binding.readSource(url).toString(), format: format === 'builtin' ? undefined : format };
}

/** @param {string} filename */
function loadRequired(filename) {
  const { isImport, ...resolved } = resolvedFiles.get(filename) ?? {};
  const url = resolved.url ?? toUrl(filename);
  resolvedFiles.delete(filename);
  if (isImport) return loadImport({ ...resolved, url });
  const format = resolved.format ?? formatIfKnown(url);
  const context = { format, importAttributes: undefined, conditions: binding.usualConditions('require') };
  return withText(run('load', readRequired, url, context));
}

module.exports = { loadImport, loadRequired, registerHooks, resolveImport, resolveRequired, setImportSteps };
