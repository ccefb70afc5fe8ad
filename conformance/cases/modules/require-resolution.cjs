// Extensions, folders, main fields, node_modules and links, as require finds them.
const { root, show, tree } = require('../../helpers/tree.cjs');

const { load } = tree({
  'both.js': '',
  'both/index.js': '',
  'data.json': '{"a":1}',
  'entry/package.json': { main: 'lib' },
  'entry/lib/index.js': '',
  'broken/package.json': { main: 'gone.js' },
  'node_modules/outer/index.js': "module.exports = require.resolve('inner')",
  'node_modules/outer/node_modules/inner.js': '',
  'node_modules/@scope/name/deep.js': '',
});
require('fs').symlinkSync('entry', `${root}/link`);

for (const request of [
  './both',
  './both/',
  './data',
  './entry',
  './link',
  './broken',
  '@scope/name/deep',
  'inner',
  'node:fs',
]) {
  show(request, () => load.resolve(request));
}
show('nested', () => load('outer'));
show('from paths', () => load.resolve('inner', { paths: [`${root}/node_modules/outer`] }));
show('unknown built-in', () => load('node:nothing'));
show('empty', () => load(''));
