// 600,000 timers are set, a third of them are cleared, and the rest fire.
const COUNT = 600_000;
let fired = 0;
const fire = () => { fired++; };
for (let i = 0; i < COUNT; i++) {
  const timer = setTimeout(fire, 1 + (i % 20));
  if (i % 3 === 0) clearTimeout(timer);
}
process.on('exit', () => console.log(fired));
