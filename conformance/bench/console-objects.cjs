// 60,000 `console.log` calls of small objects.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

for (let id = 0; id < 60000 * SCALE; id++)
  console.log({ id, name: `user${id % 100}`, tags: ['a', 'b'], active: id % 2 === 0 });
