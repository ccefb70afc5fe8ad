// 50,000 records to JSON and back.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const record = (id) => ({ id, name: `user ${id}`, score: id / 8, tags: ['a', 'b'], address: { city: 'Oslo' } });
const text = JSON.stringify(Array.from({ length: 50_000 * SCALE }, (_, id) => record(id)));
console.log(text.length, JSON.parse(text).length);
