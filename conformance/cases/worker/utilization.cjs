const { once } = require('node:events');
const { Worker } = require('node:worker_threads');

(async () => {
  const source = "const { parentPort } = require('node:worker_threads'); parentPort.on('message', (m) => parentPort.postMessage(m))";
  const worker = new Worker(source, { eval: true });
  const { eventLoopUtilization } = worker.performance;
  worker.postMessage('are you there?');
  await once(worker, 'message');
  // A sleep that is still under way counts.
  const earlier = eventLoopUtilization();
  while (eventLoopUtilization(earlier).idle < 5) await new Promise(setImmediate);
  console.log(eventLoopUtilization().active > 0);
  await worker.terminate();
  console.log(eventLoopUtilization());
})();
