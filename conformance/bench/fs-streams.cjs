// Piping a large file, and writing many short lines.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
process.chdir(dir);
const { finished, pipeline } = require('stream/promises');
fs.writeFileSync('source', Buffer.alloc(16 << 20, 'abc'));

(async () => {
  let total = 0;
  for (let round = 0; round < 8 * SCALE; round++) {
    await pipeline(fs.createReadStream('source'), fs.createWriteStream('copy'));
    const lines = fs.createWriteStream('copy', { flags: 'a' });
    for (let i = 0; i < 10_000; i++) lines.write(`line ${i}\n`);
    await finished(lines.end());
    total += fs.statSync('copy').size;
    fs.unlinkSync('copy');
  }
  console.log(total);
})();
