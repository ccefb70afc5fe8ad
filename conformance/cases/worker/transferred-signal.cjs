const { once } = require('node:events');
const { transferableAbortController, transferableAbortSignal } = require('node:util');
const { Worker } = require('node:worker_threads');

const aborted = transferableAbortSignal(AbortSignal.abort('early'));
console.log(structuredClone(aborted, { transfer: [aborted] }).reason);

const controller = transferableAbortController();
const { signal } = controller;
const source = `
  const { parentPort, workerData: signal } = require('node:worker_threads');
  parentPort.postMessage(signal.aborted);
  parentPort.ref();
  signal.onabort = () => {
    parentPort.postMessage(signal.reason);
    parentPort.close();
  };`;
const worker = new Worker(source, { eval: true, workerData: signal, transferList: [signal] });
once(worker, 'message').then(async (first) => {
  controller.abort('late');
  console.log(first, await once(worker, 'message'));
});
