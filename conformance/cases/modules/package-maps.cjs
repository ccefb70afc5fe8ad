// The exports and imports of package.json, through require and through import.
const { show, tree } = require('../../helpers/tree.cjs');

const name = 'module.exports = __filename';
const { load, loadModule } = tree({
  'package.json': {
    name: 'self',
    exports: './own.js',
    imports: { '#own': './own.js', '#dep/*': 'dep/*', '#bad': '/x' },
  },
  'own.js': name,
  'node_modules/dep/package.json': {
    exports: {
      '.': { browser: './no.js', node: { import: './a.js', require: './b.js' } },
      './*': './lib/*.js',
      './deep/*': './lib/deep-*.js',
      './hidden/*': null,
      './fallback': ['bad', './a.js'],
      './outside': './../x.js',
    },
  },
  'node_modules/dep/a.js': name,
  'node_modules/dep/b.js': name,
  'node_modules/dep/lib/x.js': name,
  'node_modules/dep/lib/deep-x.js': name,
  'node_modules/mixed/package.json': { exports: { '.': './x.js', node: './x.js' } },
});

(async () => {
  const requests = [
    'dep',
    'dep/x',
    'dep/deep/x',
    'dep/hidden/x',
    'dep/fallback',
    'dep/outside',
    'dep/../x',
    'dep/gone',
  ];
  for (const request of [...requests, 'mixed', 'self', '#own', '#dep/x', '#bad', '#none']) {
    await show(`require ${request}`, () => load(request));
    await show(`import ${request}`, async () => (await loadModule(request)).default);
  }
})();
