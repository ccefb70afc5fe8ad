// 1,000,000 ticks, each queued by the one before.
let left = 1_000_000;
function next() {
  if (--left > 0) process.nextTick(next);
  else console.log('done');
}
next();
