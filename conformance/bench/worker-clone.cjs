// Clones 2,000 records 100 times.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
let records = Array.from({ length: 2000 * SCALE }, (_, id) => ({
  id,
  name: `user ${id}`,
  tags: ['a', 'b'],
  score: id / 3,
}));
for (let round = 0; round < 100; round++) records = structuredClone(records);
console.log(records.length, records.at(-1).name);
