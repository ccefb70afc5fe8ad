// Loads 1,500 small CommonJS files, and asks for each again 100 times.
const fs = require('fs');
const { dir } = require('../helpers/scratch.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const files = Array.from({ length: 1500 * SCALE }, (_, index) => `${dir}/m${index}`);
files.forEach((file, index) => fs.writeFileSync(`${file}.js`, `exports.value = ${index};`));

let sum = 0;
for (let round = 0; round <= 100; round++) files.forEach((file) => (sum += require(file).value));
console.log(sum);
