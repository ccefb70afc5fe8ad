// Lines from a stream of large chunks, as events.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { createInterface } = require('readline');
const { Readable } = require('stream');

const chunk = Buffer.from('a line of about forty characters, or so\n'.repeat(1600));
let total = 0;
createInterface({ input: Readable.from(Array(500 * SCALE).fill(chunk)) })
  .on('line', (line) => (total += line.length))
  .on('close', () => console.log(total));
