// Reading a large file whole.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
process.chdir(dir);
fs.writeFileSync('file', Buffer.alloc(16 << 20, 'abc'));

(async () => {
  let total = 0;
  for (let i = 0; i < 20 * SCALE; i++)
    total += (await fs.promises.readFile('file')).length + fs.readFileSync('file').length;
  console.log(total);
})();
