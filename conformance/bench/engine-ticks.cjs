// 1,000,000 ticks, each queued by the one before.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

let left = 1_000_000 * SCALE;
function next() {
  if (--left > 0) process.nextTick(next);
  else console.log('done');
}
next();
