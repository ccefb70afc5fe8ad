// `mock.module` for each kind of module, through both `require` and `import`.
const { verdicts, write } = require('../../helpers/test-project.cjs');

write({
  'real.cjs': "exports.kind = 'real';",
  'real.mjs': "export const kind = 'real'; export default 'real';",
  'real.json': '{ "kind": "real" }',
  'user.mjs': "export { kind } from './real.mjs';",
  'a.test.cjs': `
    const log = (...values) => console.log('log', JSON.stringify(values));
    test('CommonJS', async (t) => {
      t.mock.module('./real.cjs', { defaultExport: { own: 1 }, namedExports: { kind: 'fake' } });
      log(require('./real.cjs'), (await import('./real.cjs')).kind, (await import('./real.cjs')).default);
      t.assert.throws(() => t.mock.module('./real.cjs'), { code: 'ERR_INVALID_STATE' });
    });
    test('restored', async () => log(require('./real.cjs'), (await import('./real.cjs')).kind));
    test('ES module', async (t) => {
      const mock = t.mock.module('./real.mjs', { exports: { kind: 'fake' } });
      log({ ...(await import('./real.mjs')) }, (await import('./user.mjs')).kind);
      mock.restore();
      log({ ...(await import('./real.mjs')) });
    });
    test('JSON', async (t) => {
      t.mock.module('./real.json', { defaultExport: { kind: 'fake' } });
      log(require('./real.json'), (await import('./real.json', { with: { type: 'json' } })).default);
    });
    for (const cache of [false, true]) {
      test('built in', async (t) => {
        t.mock.module('os', { cache, namedExports: { hostname: () => 'fake' } });
        log(require('node:os').hostname(), (await import('os')).hostname(), require('os').cpus);
        log(require('os') === require('os'), (await import('os')) === (await import('os')));
      });
    }`,
});
console.log(verdicts('--experimental-test-module-mocks', 'a.test.cjs'));
