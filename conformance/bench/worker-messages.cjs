// 20,000 round trips of a small object to a worker.
const { Worker, isMainThread, parentPort } = require('worker_threads');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
if (isMainThread) {
  const worker = new Worker(__filename);
  worker.on('message', (message) => {
    if (message.count < 20_000 * SCALE) return worker.postMessage(message);
    console.log(message.count);
    worker.terminate();
  });
  worker.postMessage({ count: 0, name: 'job', tags: [1, 2, 3] });
} else {
  parentPort.on('message', (message) => parentPort.postMessage({ ...message, count: message.count + 1 }));
}
