// A worker in an endless loop does not keep an exiting process alive.
const { Worker } = require('worker_threads');

new Worker("require('worker_threads').parentPort.postMessage(0); for (;;);", { eval: true }).on('message', () => {
  console.log('exiting');
  process.exit(4);
});
