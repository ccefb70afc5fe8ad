// The order in which limited tasks start and end, among microtasks and with their async context.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as turn } from 'node:timers/promises';
import pLimit, { limitFunction } from 'p-limit';

const limit = pLimit(2);
const storage = new AsyncLocalStorage();

async function task(turns) {
  console.log('start', turns, storage.getStore(), limit.activeCount, limit.pendingCount);
  for (let i = 0; i < turns; i++) await turn();
  console.log('end', turns, storage.getStore());
  if (turns === 2) throw new Error('two');
  return turns;
}

const results = [3, 1, 0, 2, 4].map((turns, index) => storage.run(`context ${index}`, () => limit(task, turns)));
for (let i = 0; i < 4; i++) console.log('microtask', await i, limit.activeCount, limit.pendingCount);
console.log((await Promise.allSettled(results)).map(({ value, reason }) => value ?? reason.message));

limit.concurrency = 1;
console.log(await limit.map([1, 0, 3], task));

const kept = limit(task, 1);
limit(task, 5);
limit.clearQueue();
console.log(await kept, limit.pendingCount);

console.log(await Promise.all([1, 0].map(limitFunction(task, { concurrency: 1 }))));
try {
  pLimit(0);
} catch (error) {
  console.log(String(error));
}
