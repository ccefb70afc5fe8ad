// Each reporter, on values whose stacks cannot differ.
const { run, write } = require('../../helpers/test-project.cjs');

write({
  'a.test.cjs': `
    test('passes #1', (t) => t.diagnostic('a note'));
    test('fails <&">', () => { throw 'two\\nlines'; });
    test('skipped', { skip: 'not now' });
    test.todo('unfinished', () => { throw { code: 7 }; });
    test.expectFailure('known bug', () => { throw 'as expected'; });
    describe('outer', () => {
      it('plans', (t) => t.plan(1));
      describe('inner', () => it('is deep'));
    });
    describe('unprepared', () => {
      before(() => { throw 'no database'; });
      it('never runs');
    });`,
  'b.test.cjs': "console.log('printed'); test('in another file');",
  'own.mjs': `export default async function* (source) {
    for await (const { type, data } of source) if (/pass|fail/.test(type)) yield \`\${type} \${data.nesting} \${data.name}\\n\`;
  }`,
});
for (const reporter of ['spec', 'tap', 'dot', './own.mjs']) console.log(run('--test', `--test-reporter=${reporter}`));
const xml = run('--test', '--test-reporter=junit');
console.log(xml.match(/^\t*<.*/gm).join('\n'));
