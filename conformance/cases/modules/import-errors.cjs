// What import refuses, and that a failure is the same the second time.
const { show, tree } = require('../../helpers/tree.cjs');

const { loadModule } = tree({
  'a.mjs': 'export const a = 1',
  'a.cjs': '',
  'a.json': '{"a":1}',
  'a.txt': '',
  'folder/index.js': '',
  'wrong-name.mjs': 'import { b } from "./a.mjs"',
  'wrong-commonjs-name.mjs': 'import { b } from "./a.cjs"',
  'ring-a.mjs': 'import { missing } from "./ring-b.mjs"',
  'ring-b.mjs': 'import "./ring-a.mjs"',
  'throws.mjs': 'throw new Error(`run ${(globalThis.runs = (globalThis.runs ?? 0) + 1)}`)',
  'both.mjs': 'export * from "./a.mjs"; export * from "./other-a.mjs"',
  'other-a.mjs': 'export const a = 2',
  'ambiguous.mjs': 'import "./ambiguous-ring.mjs"; import { a } from "./both.mjs"',
  'ambiguous-ring.mjs': 'import "./ambiguous.mjs"',
  'folder/made.cjs': 'module.exports = new Function("name", "return import(name)")("./index.js")',
  'requires.mjs': 'require("os")',
  'meta.mjs': 'export default [import.meta.filename, import.meta.url, import.meta.main, import.meta.resolve("./x")]',
});

(async () => {
  const files = ['a', 'a.json', 'a.txt', 'folder', 'wrong-name.mjs', 'wrong-commonjs-name.mjs', 'ring-a.mjs'];
  for (const file of [...files, 'throws.mjs', 'throws.mjs', 'requires.mjs', 'meta.mjs?query']) {
    await show(file, async () => (await loadModule(`./${file}`)).default);
  }
  for (const specifier of [
    'absent',
    'node:absent',
    'other:x',
    'data:text/plain,1',
    'data:text/javascript;base64,ZXhwb3J0IGRlZmF1bHQgMQ',
  ]) {
    await show(specifier, async () => (await loadModule(specifier)).default);
  }
  await show('ambiguous', () => loadModule('./ambiguous.mjs').catch((error) => error.name));
  await show('from made code', async () => (await (await loadModule('./folder/made.cjs')).default).default);
  await show('json', async () => (await loadModule('./a.json', { with: { type: 'json' } })).default);
  await show('not json', () => loadModule('./a.mjs', { with: { type: 'json' } }));
})();
