// The flags that choose tests and files, and those that say how they run.
const { verdicts, write } = require('../../helpers/test-project.cjs');

write({
  'a.test.cjs': `
    describe('db', { tags: ['db'] }, () => {
      it('reads');
      it.only('writes', { tags: ['slow'] });
    });
    test('alone', (t) => t.assert.ok(t.attempt > 0 || !process.execArgv.join().includes('rerun')));`,
  'b.test.cjs': "test('second file', () => console.log('log shared', globalThis.shared));",
  'set-up.cjs': `
    exports.globalSetup = () => console.log('log set-up', (globalThis.shared = true));
    exports.globalTeardown = () => console.log('log teardown');`,
  'open.cjs': "require('node:test')('leaves a timer', () => void setInterval(() => {}, 1000));",
});
for (const args of [
  ['--test-only', 'a.test.cjs'],
  ['--test-name-pattern=db reads', '--test-name-pattern=/ALONE/i', 'a.test.cjs'],
  ['--test-skip-pattern=reads', 'a.test.cjs'],
  ['--experimental-test-tag-filter=db and not slow', 'a.test.cjs'],
  ['--test-shard=2/2'],
  ['--test-isolation=none', '--test-global-setup=./set-up.cjs', 'b.test.cjs'],
  ['--test-force-exit', 'open.cjs'],
  ['--test-rerun-failures=state.json', 'a.test.cjs'],
  ['--test-rerun-failures=state.json', 'a.test.cjs'],
]) {
  console.log(`${args.join(' ')}\n${verdicts('--test', ...args)}\n`);
}
