// The flags that change loading, and the warnings and advice that loading gives.
const { spawnSync } = require('node:child_process');
const { root, tree } = require('../../helpers/tree.cjs');

tree({
  'package.json': {},
  'detected.js': 'export default 1',
  'awaits.mjs': '\n  await new Promise(() => {})',
  'both.mjs': 'await 0; __dirname',
  'typed/package.json': { type: 'module' },
  'typed/script.js': 'module.exports = 1',
  'ring/a.mjs': 'import "./b.cjs"',
  'ring/b.cjs': 'require("./c.mjs")',
  'ring/c.mjs': 'import "./a.mjs"',
  'node_modules/guessed/package.json': { type: 'module', main: 'lib' },
  'node_modules/guessed/lib.js': '',
  'node_modules/mapped/package.json': { exports: { '.': { 'node-addons': './native.js', default: './plain.js' }, './*': './*' } },
  'node_modules/mapped/native.js': 'console.log("native")',
  'node_modules/mapped/plain.js': 'console.log("plain")',
});

for (const args of [
  ['detected.js'],
  ['--no-experimental-detect-module', 'detected.js'],
  ['--no-require-module', '-e', 'require("./typed/script.js")'],
  ['--trace-require-module=all', '-e', 'require("./detected.js")'],
  ['--experimental-print-required-tla', '-e', 'require("./awaits.mjs")'],
  ['awaits.mjs'],
  ['--no-warnings', 'awaits.mjs'],
  ['both.mjs'],
  ['typed/script.js'],
  ['ring/a.mjs'],
  ['ring/b.cjs'],
  ['--input-type=module', 'both.mjs'],
  ['-e', 'import("guessed")'],
  ['-e', 'import("guessed/lib")'],
  ['-e', 'import("mapped//plain.js")'],
  ['-e', 'import("mapped")'],
  ['--no-addons', '-e', 'import("mapped")'],
  ['--entry-url', 'data:text/javascript,console.log(import.meta.main)'],
  ['--experimental-import-meta-resolve', '-e', 'console.log(import.meta.resolve("./x", "file:///a/"))'],
  ['--disallow-code-generation-from-strings', '-e', 'eval("1")'],
  ['--no-experimental-websocket', '-p', 'typeof WebSocket'],
]) {
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const said = stderr.replace(/^\(node:\d+\) /gm, '').match(/^(\[\w+\] )?\w*(Error|Warning)\b.*|^(This file|Instead|Did you).*/gm) ?? [];
  console.log([`${args.join(' ')} => ${stdout.trim()} (${status})`, ...said].join('\n  ').replaceAll(root, '~').replaceAll(' {\n', '\n').replace(/ \{$/, ''));
}
