// The names that an import finds in a CommonJS file without running it.
const { show, tree } = require('../../helpers/tree.cjs');

const define = (name, descriptor) => `Object.defineProperty(exports, '${name}', ${descriptor});`;
const sources = [
  "var b, c; module.exports = { a: b, 'b': b, c, d: require('fs'), e: b }",
  'module.exports = { a: 1, b: true }',
  'module.exports = { a: true, b: function () {}, c: true }',
  'module.exports = { a() {}, b: true }',
  'var x = {}; module.exports = { ...x, a: x, [x]: x, b: x }',
  "module.exports = require('./0.cjs').valueOf()",
  "exports['\\u{D83C}'] = exports['\\u{D83C}\\u{DF10}'] = 1",
  `var q = {}; ${define('a', '{ enumerable: true, get: function () { return q.p; } }')} ${define('b', '{ get: () => q }')}
   ${define('c', '{ value: 1, writable: true }')} ${define('d', '{ get() { return q(); } }')}`,
];
const { loadModule } = tree({
  ...Object.fromEntries(sources.map((source, index) => [`${index}.cjs`, source])),
  'renames.mjs': "import { a as first, b } from './1.cjs';",
});

(async () => {
  for (const index in sources) await show(index, async () => Object.keys(await loadModule(`./${index}.cjs`)));
  await loadModule('./renames.mjs').catch((error) => console.log(error.message.split('\n').slice(-3)));
})();
