// Objects from an iterator, read with `for await`.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { Readable } = require('stream');

function* numbers() {
  for (let i = 0; i < 200_000 * SCALE; i++) yield i;
}

(async () => {
  let total = 0;
  for await (const number of Readable.from(numbers())) total += number;
  console.log(total);
})();
