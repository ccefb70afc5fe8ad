// Modules that wait for a top-level await: errors thrown afterwards, and cycles.
const { spawnSync } = require('node:child_process');
const { root, tree } = require('../../helpers/tree.cjs');

const body = (name) => `console.log('${name}'); queueMicrotask(() => console.log('microtask of ${name}'));`;
tree({
  'slow.mjs': `await 0; ${body('slow')}`,
  'slower.mjs': `await 0; await 0; ${body('slower')}`,
  'throws.mjs': 'import "./slow.mjs"; throw new Error("thrown after the wait");',
  'above.mjs': `import "./throws.mjs"; ${body('above')}`,
  'catches.mjs': 'for (const file of ["./above.mjs", "./throws.mjs"]) await import(file).catch((error) => console.log(error.message));',
  'gated.mjs': 'await new Promise((_, reject) => { globalThis.fail = reject; globalThis.onGate(); });',
  'over-gated.mjs': 'import "./started.mjs"; import "./gated.mjs";',
  'started.mjs': 'globalThis.onStart();',
  'rejections.mjs': `const load = (file) => import(file).catch(() => console.log(file));
    await new Promise((go) => { globalThis.onGate = go; load('./gated.mjs'); });
    await new Promise((go) => { globalThis.onStart = go; load('./over-gated.mjs'); });
    globalThis.fail();`,
  'ring-a.mjs': `import "./ring-b.mjs"; import "./slower.mjs"; import "./ring-c.mjs"; ${body('a')}`,
  'ring-b.mjs': `import "./ring-a.mjs"; import "./slow.mjs"; ${body('b')}`,
  'ring-c.mjs': `import "./ring-a.mjs"; ${body('c')}`,
  'beside.mjs': `import "./ring-b.mjs"; await 0; ${body('beside')}`,
  'both.mjs': `import "./ring-a.mjs"; import "./beside.mjs"; ${body('both')}`,
});
for (const file of ['throws.mjs', 'above.mjs', 'catches.mjs', 'rejections.mjs', 'ring-a.mjs', 'ring-b.mjs', 'both.mjs']) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [file], { cwd: root, encoding: 'utf8' });
  console.log(file, status, /^Error.*/m.exec(stderr)?.[0], stdout.trim().replaceAll('\n', ', '));
}
