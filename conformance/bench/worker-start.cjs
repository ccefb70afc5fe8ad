// Starts 30 workers, one after another.
const { Worker } = require('worker_threads');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
(async () => {
  let sum = 0;
  for (let i = 0; i < 30 * SCALE; i++) {
    const worker = new Worker("require('worker_threads').parentPort.postMessage(1)", { eval: true });
    sum += await new Promise((resolve) => worker.on('message', resolve));
  }
  console.log(sum);
})();
