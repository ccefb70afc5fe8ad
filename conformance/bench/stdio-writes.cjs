// 100,000 short writes to standard output.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

for (let line = 0; line < 100000 * SCALE; line++) process.stdout.write(`${line % 10}\n`);
