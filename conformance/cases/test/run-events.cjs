// The events of `run()`, for a file that reports and one that dies.
const { run } = require('node:test');
const { dir, write } = require('../../helpers/test-project.cjs');

write({
  'a.test.cjs': `
    describe('suite', () => it('fails', (t) => {
      t.log('seen', new Map([[1, 2n]]));
      throw Object.assign(new RangeError('too far'), { code: 'FAR' });
    }));
    test('polls', (t) => t.waitFor(() => t.assert.ok(false), { timeout: 1 }));
    test('is slow', { timeout: 1 }, (t) => new Promise((resolve) => t.signal.addEventListener('abort', resolve)));`,
  'b.test.cjs': 'process.exit(3);',
});
run({ cwd: dir }).on('data', ({ type, data }) => {
  const { failureType, message, cause, exitCode } = data.details?.error ?? {};
  if (type === 'test:log') console.log(type, data.message, data.data);
  if (type === 'test:summary') console.log(type, data.success, { ...data.counts });
  if (type === 'test:start' || type === 'test:plan') console.log(type, data.nesting, data.name ?? data.count);
  if (type === 'test:fail') console.log(type, data.name, data.line, failureType, message, cause.name, cause.code, exitCode);
});
