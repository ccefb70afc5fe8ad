// A store reaches every kind of callback that was queued under it, and no other.
const { AsyncLocalStorage, AsyncResource } = require('async_hooks');
const fs = require('fs');

const storage = new AsyncLocalStorage({ defaultValue: 'none' });
const seen = {};
const note = (kind) => () => { seen[kind] = storage.getStore(); };
const { promise, resolve } = Promise.withResolvers();

const bound = storage.run('inside', () => {
  process.nextTick(note('tick'));
  queueMicrotask(note('microtask'));
  setTimeout(note('timeout'));
  setImmediate(note('immediate'));
  fs.stat(__filename, note('pool'));
  promise.then(note('then'));
  (async () => note('await')(await promise))();
  storage.exit(() => setImmediate(note('exited')));
  return AsyncResource.bind(note('bound'));
});
setImmediate(note('outside'));
storage.run('resolver', () => bound(resolve()));
process.on('exit', () => console.log(Object.entries(seen).sort().join(' ')));
