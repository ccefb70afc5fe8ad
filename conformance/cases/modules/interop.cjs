// CommonJS and ES modules loading each other.
const { show, tree } = require('../../helpers/tree.cjs');

const { load, loadModule } = tree({
  'named.cjs':
    'exports.a = 1; Object.defineProperty(exports, "b", { value: 2, enumerable: true }); exports[`c${1}`] = 3',
  'passes-on.cjs': 'module.exports = require("./named.cjs")',
  'plain.mjs': 'export const a = 1',
  'default.mjs': 'export default 1',
  'whole.mjs': 'const f = [1]; export { f as "module.exports" }',
  'waits.mjs': 'await 0; export const late = 1',
  'imports-waiting.mjs': 'import "./waits.mjs"',
  'detected.js': 'export const syntax = typeof require',
  'typed/package.json': { type: 'module' },
  'typed/a.js': 'export const self = typeof this',
  'ring.mjs': 'import "./ring.cjs"',
  'ring.cjs': 'try { require("./ring.mjs") } catch (error) { console.log(error.code) }',
  'outer.mjs': 'import "./inner.cjs"',
  'inner.cjs': 'require("./outer.mjs")',
  'running.mjs': 'import { createRequire } from "module"; createRequire(import.meta.url)("./needs-running.mjs")',
  'needs-running.mjs': 'import "./running.mjs"',
  'throws.cjs': 'throw new RangeError("from CommonJS")',
  'builtin.mjs':
    'import path, { sep } from "path"; import * as all from "node:path"; export default [sep, all.join === path.join]',
});

(async () => {
  for (const file of [
    'named.cjs',
    'passes-on.cjs',
    'detected.js',
    'typed/a.js',
    'ring.mjs',
    'throws.cjs',
    'builtin.mjs',
  ]) {
    await show(`import ${file}`, async () => ({ ...(await loadModule(`./${file}`)) }));
  }
  for (const file of ['plain.mjs', 'default.mjs', 'whole.mjs', 'detected.js']) {
    await show(`require ${file}`, () => ({ ...load(`./${file}`) }));
  }
  for (const file of ['imports-waiting.mjs', 'outer.mjs', 'running.mjs']) {
    try {
      load(`./${file}`);
    } catch (error) {
      console.log(file, error.code);
    }
  }
})();
