// A script's top-level declarations hide globals from programs, but not from built-in modules, whenever those are loaded.
const timers = require('timers/promises');
const vm = require('vm');

vm.runInThisContext(`
  const Promise = 'mine', Map = 1, Set = 2, Symbol = 3, Error = 4;
  class Event {}
  class AbortController {}
`);
try {
  vm.runInThisContext('let Object = missing(), Array');
} catch (error) {
  console.log(error.name);
}

(async () => {
  console.log(Promise, await timers.setTimeout(1, 'timer'));
  const storage = new (require('async_hooks').AsyncLocalStorage)();
  storage.run('store', () => console.log(storage.getStore()));
  await require('stream/promises').pipeline(['a', 'b'], async (source) => {
    for await (const item of source) console.log(item);
  });
  const controller = new globalThis.AbortController();
  controller.signal.onabort = (event) => console.log(event.type, event instanceof globalThis.Event);
  controller.abort();
})();
