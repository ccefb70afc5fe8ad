// Loads mocha's files. That is the usual loader's job, unless the project names a compiler or imports mocha itself.

const path = require('path');
const { Module, requestedModules } = internalBinding('module');
const { pathToFileURL } = internalBinding('url');
const { readText } = require('internal/test/layers/project');
const { evaluate } = require('internal/test/layers/modules/link');
const { Registry, loadNatively } = require('internal/test/layers/modules/registry');
const { Resolver, isPackaged } = require('internal/test/layers/modules/resolver');
const { aliasesOf, compilerOptions, dialectOf } = require('internal/test/layers/modules/tsconfig');

const EXPORTS = Symbol.for('minode.mocha');

/** Makes `mocha` the name of a module with these exports. @param {TestProject} project @param {object} exports */
function provideMocha(project, exports) {
  const url = pathToFileURL(path.join(project.folder, 'node_modules/mocha/minode.cjs')).href;
  const source = Object.keys(exports).map((name) => `exports.${name} = globalThis[Symbol.for('${EXPORTS.description}')].${name};`).join('');
  Object.defineProperty(globalThis, EXPORTS, { value: exports });
  require('internal/module/hooks').registerHooks({
    resolve: (specifier, context, next) => (specifier === 'mocha' ? { url, format: 'commonjs', shortCircuit: true } : next(specifier, context)),
    load: (wanted, context, next) => (wanted === url ? { source, format: 'commonjs', shortCircuit: true } : next(wanted, context)),
  });
}

/**
 * Compiles files as `require` meets them, so that packages which patch `require` go on working.
 * @param {string[]} extensions @param {InstanceType<typeof Resolver>} resolver @param {(file: string) => Dialect} dialectFor
 */
function compileOnRequire(extensions, resolver, dialectFor) {
  const usual = Module._extensions['.js'];
  /** @param {FileModule} module @param {string} file */
  function compile(module, file) {
    if (isPackaged(file)) return usual(module, file);
    const resolve = (/** @type {string} */ specifier) => resolver.identify(specifier, file, 'require');
    const isRenamed = (/** @type {string} */ specifier) => /\.[cm]?js$/.test(specifier) || (resolver.aliases.length + resolver.folders.length > 0 && specifier[0] !== '.');
    const load = (/** @type {string} */ specifier) => module.require(isRenamed(specifier) ? resolve(specifier) : specifier);
    evaluate(module, dialectFor(file), { load, resolve, import: (specifier) => Promise.resolve(specifier).then(load) }, {});
  }
  for (const extension of extensions) Module._extensions[extension] = compile;
}

/** The function that loads a file. @param {TestProject} project @param {string[]} compilers @param {object} mocha @param {string[]} files @returns {(file: string) => unknown} */
function createLoader(project, compilers, mocha, files) {
  if (files.some((file) => readText(file).includes('mocha') && requestedModules(readText(file), file).includes('mocha'))) provideMocha(project, mocha);
  if (compilers.length === 0) return loadNatively;

  const has = (/** @type {RegExp} */ name) => compilers.some((compiler) => name.test(compiler));
  const options = compilerOptions(project.folder, process.env.TS_NODE_PROJECT ?? process.env.TSX_TSCONFIG_PATH);
  const readsPaths = has(/^(tsx|tsconfig-paths|@swc-node)/);
  const resolver = new Resolver(readsPaths ? { aliases: aliasesOf(options), folders: options.baseUrl ? [options.baseUrl] : [] } : {});
  const dialectFor = (/** @type {string} */ file) => (/\.[cm]?tsx?$/.test(file) ? dialectOf(options, 'es2015') : {});
  if (project.manifest.type === 'module') {
    const registry = new Registry({ resolver, dialect: { isAsync: true }, dialectFor, provide: (specifier) => (specifier === 'mocha' ? mocha : undefined) });
    return (file) => registry.run(file);
  }
  const isTsc = has(/^ts-node/);
  compileOnRequire(['.ts', '.tsx', '.cts', '.mts', ...(isTsc ? [] : ['.js', '.jsx'])], resolver, (file) => ({ ...dialectFor(file), isTsc }));
  return loadNatively;
}

module.exports = { createLoader };
