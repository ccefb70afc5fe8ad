// 20,000 messages to a forked child and back.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

if (process.send) {
  process.on('message', ({ count }) => process.send({ count: count + 1 }));
} else {
  const child = require('child_process').fork(__filename);
  child.on('message', (message) => {
    if (message.count < 20000 * SCALE) return child.send(message);
    console.log(message.count);
    child.disconnect();
  });
  child.send({ count: 0 });
}
