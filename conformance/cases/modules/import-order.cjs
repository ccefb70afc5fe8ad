// import() settles among the microtasks of the turn that called it, after a fixed number of them.
const { tree } = require('../../helpers/tree.cjs');

const report = 'globalThis.ranAt = globalThis.microtasks';
const { loadModule } = tree({
  'a.mjs': report,
  'b.mjs': `import "./c.mjs"; ${report}`,
  'c.mjs': '',
  'e.mjs': '',
  'd.cjs': report,
});

function probe(specifier) {
  const { promise, resolve } = Promise.withResolvers();
  setImmediate(() => {
    let settled = false;
    const seen = [];
    Object.assign(globalThis, { microtasks: 0, ranAt: undefined });
    const count = () => queueMicrotask(() => settled || (globalThis.microtasks++, count()));
    count();
    process.nextTick(() => seen.push('tick'));
    setImmediate(() => seen.push('immediate'));
    const finish = () => {
      settled = true;
      console.log(specifier, 'ran at', globalThis.ranAt, 'settled at', globalThis.microtasks, 'after', seen);
      resolve();
    };
    loadModule(specifier).then(finish, finish);
  });
  return promise;
}

(async () => {
  for (const specifier of ['./a.mjs', './a.mjs', './b.mjs', './d.cjs', 'node:os', './missing.mjs'])
    await probe(specifier);
  for (const label of ['first', 'second']) loadModule('./e.mjs').then(() => console.log(label));
})();
