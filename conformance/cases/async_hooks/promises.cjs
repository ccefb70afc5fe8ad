// Promises as resources: their triggers, when they are resolved, and which one a handler runs under.
const { createHook, executionAsyncId, executionAsyncResource } = require('node:async_hooks');
const { promiseHooks } = require('node:v8');

async function watch(title, work) {
  const names = new Map([[executionAsyncId(), 'outside']]);
  const events = [];
  const note = (moment) => (id) => names.has(id) && names.get(id) !== 'outside' && events.push(`${moment} ${names.get(id)}`);
  const hook = createHook({
    init(id, type, trigger, resource) {
      if (type !== 'PROMISE') return;
      names.set(id, `p${names.size}`);
      events.push(`init ${names.get(id)} from ${names.get(trigger)}${resource instanceof Promise ? '' : ', no promise'}`);
    },
    before: note('before'),
    after: note('after'),
    promiseResolve: note('resolve'),
  });
  const { promise, resolve } = Promise.withResolvers();
  setImmediate(() => {
    names.clear();
    names.set(executionAsyncId(), 'outside');
    hook.enable();
    work();
    setImmediate(() => resolve(hook.disable()));
  });
  await promise;
  console.log(`${title}:`, events.join(', '));
}

(async () => {
  await watch('chain', () => Promise.resolve().then(() => {}).then(() => {}, () => {}));
  await watch('rejection', () => new Promise(() => { throw new Error(); }).catch(() => {}));
  await watch('await', async () => { await null; });

  const hook = createHook({ init() {} }).enable();
  const derived = Promise.resolve().then(() => console.log('resource is the derived promise:', executionAsyncResource() === derived));
  await derived;
  hook.disable();

  setImmediate(() => {
    const seen = [];
    const log = (moment) => (promise, parent) => {
      if (!seen.includes(promise)) seen.push(promise);
      console.log(moment, seen.indexOf(promise), seen.indexOf(parent));
    };
    const stop = promiseHooks.createHook({ init: log('init'), before: log('before'), after: log('after'), settled: log('settled') });
    Promise.resolve().then(() => {});
    setImmediate(() => (stop(), Promise.resolve()));
  });
})();
