// 100,000 rounds of joining, resolving and splitting paths.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const path = require('path');

let length = 0;
for (let round = 0; round < 100000 * SCALE; round++) {
  const file = path.join('/srv/app', 'lib/../static', `file${round % 100}.html`);
  length +=
    path.relative('/srv/app/lib', path.resolve(file)).length + path.extname(file).length + path.dirname(file).length;
}
console.log(length);
