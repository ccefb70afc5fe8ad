// The pool is process-wide: a worker thread's stat waits while the main thread parks all four.
const { hold, observe } = require('../../helpers/barrier.cjs');

const { Worker } = require('worker_threads');
const worker = new Worker(`
  const { parentPort } = require('worker_threads');
  parentPort.once('message', () => require('fs').stat('.', () => parentPort.postMessage('done')));
  parentPort.postMessage('ready');
`, { eval: true });
worker.once('message', async () => {
  await observe(hold(4), {
    'stat in worker': (done) => { worker.once('message', () => done()); worker.postMessage('go'); },
  });
  worker.terminate();
});
