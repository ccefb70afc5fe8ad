// The synchronous calls that tools make most.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
process.chdir(dir);
for (let i = 0; i < 10; i++) fs.writeFileSync(`file${i}`, 'x'.repeat(100 * i));

let total = 0;
for (let i = 0; i < 20_000 * SCALE; i++) {
  const name = `file${i % 10}`;
  total += fs.readFileSync(name, 'utf8').length + fs.statSync(name).size + fs.existsSync('missing');
  if (i % 10 === 0) total += fs.readdirSync('.', { withFileTypes: true }).length;
}
console.log(total);
