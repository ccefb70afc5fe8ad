// Locks in turn, shared, refused, aborted and stolen, and one that a worker holds.
const { once } = require('node:events');
const { Worker, locks } = require('node:worker_threads');

const state = async () => Object.values(await locks.query()).map((list) => list.map(({ name, mode }) => `${name} ${mode}`));

(async () => {
  console.log(locks === navigator.locks);
  const gate = Promise.withResolvers();
  const readers = [1, 2].map((n) => locks.request('a', { mode: 'shared' }, (lock) => (console.log('reader', n, lock.mode), gate.promise)));
  const writer = locks.request('a', () => (console.log('writer'), 'written'));
  const aborter = new AbortController();
  const aborted = locks.request('a', { signal: aborter.signal }, () => console.log('never')).catch((error) => error.name);
  console.log(await locks.request('a', { ifAvailable: true }, (lock) => lock), await state());
  aborter.abort();
  gate.resolve('read');
  console.log(await Promise.all([...readers, writer, aborted]));

  const robbed = locks.request('b', () => new Promise(() => {})).catch((error) => error.name);
  console.log(await locks.request('b', { steal: true }, () => 'thief'), await robbed);
  console.log(await locks.request('b', () => Promise.reject(new RangeError())).catch((error) => error.name));
  await locks.request('-', () => {}).catch((error) => console.log(error.name, error.message));

  const hold = "navigator.locks.request('c', () => new Promise((release) => require('worker_threads').parentPort.on('message', release).postMessage(0)))";
  const worker = new Worker(hold, { eval: true });
  await once(worker, 'message');
  const next = locks.request('c', () => 'after the worker');
  console.log(await locks.request('c', { ifAvailable: true }, (lock) => lock));
  worker.postMessage('release');
  console.log(await next);
  await worker.terminate();
})();
