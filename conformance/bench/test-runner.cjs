// Runs ten files of 50 small asynchronous tests with `--test`, and counts those that pass.
const { spawnSync } = require('child_process');
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const text = `const { beforeEach, describe, it } = require('node:test');
  const assert = require('node:assert');
  describe('a list', () => {
    let list;
    beforeEach(() => { list = []; });
    for (let item = 0; item < 50; item++) {
      it('takes ' + item, async () => {
        list.push(await item);
        assert.deepStrictEqual(list, [item]);
      });
    }
  });`;
for (let file = 0; file < 10 * Number(process.env.BENCH_SCALE ?? 1); file++) fs.writeFileSync(`${dir}/${file}.test.cjs`, text);
const { stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: dir, encoding: 'utf8', maxBuffer: Infinity });
console.log(/^# pass \d+/m.exec(stdout)[0]);
