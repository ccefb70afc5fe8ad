// The warning about a top-level await names each module that is stuck, at the await where it stands.
const { spawnSync } = require('node:child_process');
const { root, tree } = require('../../helpers/tree.cjs');

const NEVER = 'new Promise(() => {})';
tree({
  'ends.mjs': 'await 0;',
  'later.mjs': `await 0;\nawait 1;\nPromise.resolve().then(() => {});\nconst x = 1 + await ${NEVER};\nawait 2;`,
  'loop.mjs': `async function* one() { yield 1; await ${NEVER}; }\nawait 0;\nfor await (const x of one()) {\n  await x;\n}\nawait 1;`,
  'body.mjs': `for await (const x of [1]) {\n  await 0;\n  await ${NEVER};\n}`,
  'imports.mjs': 'import "./ends.mjs"; import "./later.mjs"; import "./loop.mjs";\nawait 0;',
  'dynamic.mjs': 'await 0;\nawait import("./later.mjs");',
  'typed.mts': `const x: number = await 0;\nawait ${NEVER};`,
});
for (const file of ['later.mjs', 'loop.mjs', 'body.mjs', 'imports.mjs', 'dynamic.mjs', 'typed.mts']) {
  const { stderr, status } = spawnSync(process.execPath, [file], { cwd: root, encoding: 'utf8' });
  console.log(file, status, stderr.match(/(?<=unsettled top-level await at .*\/)[^/\n]*$/gm));
}
