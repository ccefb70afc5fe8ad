// Moves password hashing off the request path.
//
// crypto.scrypt runs on the thread pool, where a burst of logins makes file reads wait behind it. Workers share that
// pool, so calling scrypt in a worker would change nothing. Calling scryptSync there does: the worker's own thread does
// the hashing, and both the loop and the pool stay free.
'use strict';
const crypto = require('node:crypto');
const fs = require('node:fs/promises');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const LOGINS = 16;

/** Hashes in one worker, which answers in the order in which it is asked. */
function startHasher() {
  const worker = new Worker(__filename);
  const waiting = [];
  worker.on('message', (key) => waiting.shift().resolve(Buffer.from(key)));
  worker.on('error', (error) => waiting.splice(0).forEach(({ reject }) => reject(error)));
  return {
    hash: (password, salt) =>
      new Promise((resolve, reject) => {
        waiting.push({ resolve, reject });
        worker.postMessage({ password, salt });
      }),
    stop: () => worker.terminate(),
  };
}

function hashOnPool(password, salt) {
  return new Promise((resolve, reject) => {
    crypto.scrypt(password, salt, 64, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

/** Starts a burst of logins and then one file read, and reports how many logins the read had to wait for. */
async function readDuringBurst(label, hash) {
  let hashed = 0;
  const logins = Array.from({ length: LOGINS }, async (_, user) => {
    await hash(`password ${user}`, `salt ${user}`);
    hashed += 1;
  });
  await fs.readFile(__filename);
  console.log(`${label}: the file was read after ${hashed} of ${LOGINS} hashes`);
  await Promise.all(logins);
}

async function main() {
  await readDuringBurst('on the pool', hashOnPool);
  const hasher = startHasher();
  await readDuringBurst('in a worker', hasher.hash);
  await hasher.stop();
}

if (isMainThread) {
  main();
} else {
  parentPort.on('message', ({ password, salt }) => parentPort.postMessage(crypto.scryptSync(password, salt, 64)));
}
