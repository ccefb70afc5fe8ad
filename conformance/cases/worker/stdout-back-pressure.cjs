// A worker that heeds `drain` gets no further than its parent reads.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const CHUNK = 16 * 1024;
const CHUNKS = 256;

if (isMainThread) {
  const worker = new Worker(__filename, { stdout: true });
  worker.once('message', async () => {
    worker.postMessage('how far?');
    const [written] = await require('node:events').once(worker, 'message');
    console.log('held back:', written < CHUNKS / 4);
    let bytes = 0;
    for await (const chunk of worker.stdout) bytes += chunk.length;
    console.log('received:', bytes);
  });
} else {
  let written = 0;
  const write = () => {
    while (written < CHUNKS) {
      written++;
      if (!process.stdout.write(Buffer.alloc(CHUNK))) return process.stdout.once('drain', write);
    }
    // What is queued at the exit is not lost.
    for (let extra = 0; extra < 16; extra++) process.stdout.write(Buffer.alloc(CHUNK));
    process.exit();
  };
  parentPort.once('message', () => parentPort.postMessage(written));
  write();
  parentPort.postMessage('started');
}
