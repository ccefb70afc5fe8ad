const { AsyncLocalStorage, createHook } = require('node:async_hooks');
const { attempt } = require('../../helpers/attempt.cjs');

attempt(() => createHook({ init: 1 }));

const storage = new AsyncLocalStorage();
{
  using _scope = storage.withScope('inside');
  console.log(storage.getStore());
}
console.log(storage.getStore());

process.on('uncaughtException', () => console.log('never'));
createHook({
  init() {
    throw new Error('fatal');
  },
}).enable();
setImmediate(() => console.log('never'));
