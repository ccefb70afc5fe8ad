// Threads count in shared memory, and the main thread waits for them without its loop.
const { BroadcastChannel, Worker, isMainThread, workerData } = require('worker_threads');

const channel = new BroadcastChannel('done');
if (isMainThread) {
  const counts = new Int32Array(new SharedArrayBuffer(8));
  for (let i = 0; i < 2; i++) new Worker(__filename, { workerData: counts });
  for (let done; (done = Atomics.load(counts, 1)) < 2;) Atomics.wait(counts, 1, done);
  console.log(counts[0]);
  let heard = 0;
  channel.onmessage = ({ data }) => (console.log(data), ++heard === 2 && channel.close());
} else {
  for (let i = 0; i < 1000; i++) Atomics.add(workerData, 0, 1);
  Atomics.add(workerData, 1, 1);
  Atomics.notify(workerData, 1);
  channel.postMessage('finished');
  channel.close();
}
