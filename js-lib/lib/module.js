const { Module } = internalBinding('module');

const EXTRAS = /** @type {const} */ (['enableCompileCache', 'findPackageJSON', 'flushCompileCache', 'getCompileCacheDir', 'stripTypeScriptTypes']);
const withHooks = lazy.functions(lazy.functions(Module, 'internal/module/hooks', ['registerHooks']), 'internal/module/register', ['register']);
lazy.values(Module, 'internal/module/extras', ['constants']);
lazy.functions(Module, 'internal/module/extras', [...EXTRAS]);
lazy.values(Module, 'internal/module/source-map', ['SourceMap']);

module.exports = lazy.functions(withHooks, 'internal/module/source-map', ['findSourceMap', 'getSourceMapsSupport', 'setSourceMapsSupport']);
