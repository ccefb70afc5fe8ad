// 500,000 immediates, each queued by the one before.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

let left = 500_000 * SCALE;
function next() {
  if (--left > 0) setImmediate(next);
  else console.log('done');
}
setImmediate(next);
