// 100,000 `console.log` calls of a short line.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

for (let line = 0; line < 100000 * SCALE; line++) console.log('request', line, 'was served');
