// Small readFile calls, 16 at a time.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
process.chdir(dir);
fs.writeFileSync('file', 'x'.repeat(100));

let left = 30_000 * SCALE;
let total = 0;
function next() {
  if (left-- <= 0) return;
  fs.readFile('file', (error, data) => {
    total += data.length;
    next();
  });
}
for (let i = 0; i < 16; i++) next();
process.on('exit', () => console.log(total));
