// 600,000 timers are set, a third of them are cleared, and the rest fire.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const COUNT = 600_000 * SCALE;
let fired = 0;
const fire = () => { fired++; };
for (let i = 0; i < COUNT; i++) {
  const timer = setTimeout(fire, 1 + (i % 20));
  if (i % 3 === 0) clearTimeout(timer);
}
process.on('exit', () => console.log(fired));
