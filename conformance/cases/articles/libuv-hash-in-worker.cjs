// A worker thread avoids the pool only with the Sync hash; its async hash queues like any other.
const { hold, observe } = require('../../helpers/barrier.cjs');

const { Worker } = require('worker_threads');
const worker = new Worker(`
  const { parentPort } = require('worker_threads');
  const crypto = require('crypto');
  const reply = (kind, hash) => parentPort.postMessage({ kind, hex: hash.toString('hex') });
  parentPort.on('message', (kind) => {
    if (kind === 'sync') reply(kind, crypto.pbkdf2Sync('key', 'salt', 1000, 8, 'sha256'));
    else crypto.pbkdf2('key', 'salt', 1000, 8, 'sha256', (err, hash) => reply(kind, hash));
  });
  parentPort.postMessage('ready');
`, { eval: true });
const ask = (kind) => (done) => {
  worker.on('message', (reply) => reply.kind === kind && done(null, reply.hex));
  worker.postMessage(kind);
};
worker.once('message', async () => {
  await observe(hold(4), { pbkdf2Sync: ask('sync'), pbkdf2: ask('async') }, ['pbkdf2Sync']);
  worker.terminate();
});
