const { Module } = internalBinding('module');

module.exports = lazy.functions(Module, 'internal/module/extras', [
  'enableCompileCache',
  'findPackageJSON',
  'findSourceMap',
  'getSourceMapsSupport',
  'setSourceMapsSupport',
]);
lazy.values(Module, 'internal/module/extras', ['constants']);
