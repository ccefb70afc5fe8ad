// Compares two equal trees of 2,000 records, 100 times.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { isDeepStrictEqual } = require('util');

const tree = () =>
  Array.from({ length: 2000 }, (_, id) => ({ id, name: `n${id}`, list: [id, { id }], set: new Set([id]) }));
const [left, right] = [tree(), tree()];
let equal = 0;
for (let round = 0; round < 100 * SCALE; round++) equal += Number(isDeepStrictEqual(left, right));
console.log(equal);
