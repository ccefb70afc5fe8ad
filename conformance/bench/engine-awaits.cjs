// 300,000 awaits in a row.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

(async () => {
  let sum = 0;
  for (let i = 0; i < 300_000 * SCALE; i++) sum += await i;
  console.log(sum);
})();
