// The report holds durations, so a second process runs the tests and only its stable lines are shown.
const { spawnSync } = require('child_process');

if (process.argv[2] === 'child') declareTests();
else {
  const { stdout, status } = spawnSync(process.execPath, ['--test-reporter=tap', __filename, 'child'], {
    encoding: 'utf8',
  });
  const lines = stdout.split('\n');
  console.log(lines.filter((line) => line.startsWith('log ')).join('\n'));
  console.log(
    lines.filter((line) => /^ *(ok|not ok|1\.\.|# (?!duration)|failureType|error:)/.test(line)).join('\n'),
    status,
  );
}

function declareTests() {
  const { after, afterEach, before, beforeEach, describe, it, test } = require('node:test');
  const log = (...words) => console.log('log', ...words);

  describe('suite', () => {
    before(() => log('before'));
    beforeEach((t) => log('beforeEach', t.name));
    afterEach((t) => log('afterEach', t.name));
    after(() => log('after'));
    it('passes', () => {});
    it('calls back', (_t, done) => setImmediate(done));
    it.skip('is skipped', () => log('never'));
    it('fails', () => Promise.reject(new Error('on purpose')));
  });

  const clock = { now: () => 'real' };
  test('mocks', async (t) => {
    t.before(() => log('at once'));
    const now = t.mock.method(clock, 'now', () => 'fake');
    now.mock.mockImplementationOnce(() => 'once', 1);
    log(clock.now(), clock.now('argument'), clock.now(), now.mock.callCount(), now.mock.calls[1].arguments);
    await t.test('subtest', (inner) => inner.todo('later'));
  });
  test('restored', () => log(clock.now()));
  test('throws later', () =>
    new Promise(() =>
      setImmediate(() => {
        throw new Error('stray');
      }),
    ));
}
