// 500,000 immediates, each queued by the one before.
let left = 500_000;
function next() {
  if (--left > 0) setImmediate(next);
  else console.log('done');
}
setImmediate(next);
