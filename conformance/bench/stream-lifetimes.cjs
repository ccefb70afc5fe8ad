// Short-lived duplex streams, each taken from construction to `close`.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { PassThrough } = require('stream');

let left = 50_000 * SCALE;
let total = 0;
const count = (chunk) => (total += chunk.length);
function next() {
  if (left-- === 0) console.log(total);
  else new PassThrough().on('data', count).on('close', next).end('hello');
}
next();
