// Snapshots are missed, written, matched, and then differ.
const fs = require('fs');
const { dir, verdicts, write } = require('../../helpers/test-project.cjs');

const source = (value) => `
  describe('s', () => it('takes \`two\`', (t) => {
    t.assert.snapshot({ text: '\${a} \\\\ \`', value: ${value} });
    t.assert.snapshot(2, { serializers: [(n) => n + 1, String] });
  }));
  test('file', (t) => t.assert.fileSnapshot([${value}], 'out/list.json'));`;
write({ 'a.test.cjs': source(1) });
for (const flags of [[], ['--test-update-snapshots'], []]) console.log(verdicts(...flags, 'a.test.cjs'));
for (const name of ['a.test.cjs.snapshot', 'out/list.json']) console.log(fs.readFileSync(`${dir}/${name}`, 'utf8'));
write({ 'a.test.cjs': source(2) });
console.log(verdicts('a.test.cjs'));
