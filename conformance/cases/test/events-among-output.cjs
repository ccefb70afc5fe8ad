// A file's events keep their place among what it prints, and each reporter gets those that it can use.
const { run, verdicts, write } = require('../../helpers/test-project.cjs');

write({
  'loud.test.cjs': `
    test('before there is a stream', () => console.log('log first'));
    test('more than a pipe holds', async (t) => {
      for (const name of ['a', 'b']) {
        await t.test(name, () => {
          process.stdout.write('.'.repeat(300000) + '\\n');
          process.stdout.write('log after ' + name + '\\n');
        });
      }
    });
    test('with write replaced', async (t) => {
      const write = t.mock.method(process.stdout, 'write', () => true);
      await t.test('inside', () => console.log('log swallowed'));
      require('assert').strictEqual(write.mock.callCount(), 1);
    });`,
  'quiet.test.cjs': "test('one', () => {});",
  'types.cjs': `module.exports = async function* (events) {
    for await (const { type, data } of events) if (data.name === 'one') yield 'log ' + type + '\\n';
  };`,
});

const lines = verdicts('--test', 'loud.test.cjs').split('\n');
console.log(lines.filter((line) => !line.includes('log')).join('\n'));
console.log(lines.filter((line) => line.includes('log')).join('\n'));
console.log(lines.indexOf('# log after b') < lines.indexOf('    ok 2 - b'));

const own = ['--test-reporter=./types.cjs', '--test-reporter-destination=stdout'];
console.log(run('--test', ...own, '--test-reporter=tap', '--test-reporter-destination=stderr', 'quiet.test.cjs'));
