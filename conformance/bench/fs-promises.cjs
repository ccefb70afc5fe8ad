// Writing, reading and measuring small files through fs/promises, 16 at a time.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
process.chdir(dir);

async function work(name) {
  let total = 0;
  for (let i = 0; i < 400 * SCALE; i++) {
    await fs.promises.writeFile(name, `round ${i}`, { flag: i === 0 ? 'w' : 'r+' });
    total += (await fs.promises.readFile(name, 'utf8')).length + (await fs.promises.stat(name)).size;
  }
  return total;
}
Promise.all(Array.from({ length: 16 }, (_, i) => work(`file${i}`))).then((totals) => console.log(totals.join()));
