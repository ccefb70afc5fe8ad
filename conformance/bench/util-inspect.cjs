// Inspects a large nested value, and formats many short lines.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { format, inspect } = require('util');

const records = Array.from({ length: 2000 }, (_, id) => ({
  id,
  scores: [id, 2, 3, 4, 5, 6, 7, 8],
  index: new Map([['id', id]]),
}));
let length = 0;
for (let round = 0; round < 10 * SCALE; round++)
  length += inspect(records, { depth: null, maxArrayLength: null }).length;
for (let line = 0; line < 100000 * SCALE; line++) length += format('%s took %d ms', 'request', line).length;
console.log(length);
