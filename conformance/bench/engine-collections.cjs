// A cache that evicts its oldest entry, and a sort.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const cache = new Map();
for (let step = 0; step < 300_000 * SCALE; step++) {
  cache.set(`key ${step}`, (step * 7919) % 10_007);
  if (cache.size > 50_000 * SCALE) cache.delete(cache.keys().next().value);
}
console.log(cache.size, [...cache.values()].sort((a, b) => a - b)[1000]);
