// Built-in modules keep to native promises, and so to their order, when a program replaces the global class.
const Native = Promise;
globalThis.Promise = function Foreign() {
  throw new Error('a built-in module made a foreign promise');
};

const { Readable } = require('stream');
const makers = {
  timer: () => require('timers/promises').setTimeout(1),
  immediate: () => require('timers/promises').setImmediate(),
  promisify: () => require('util').promisify((callback) => callback())(),
  finished: () => require('stream/promises').finished(Readable.from([]).resume()),
  pipeline: () => require('stream/promises').pipeline(['a'], async (source) => void (await Array.fromAsync(source))),
  lookup: () => require('dns').promises.lookup('localhost'),
  reader: () => new Blob(['a']).stream().getReader().read(),
  digest: () => crypto.subtle.digest('SHA-256', new Uint8Array(1)),
};

(async () => {
  for (const [name, make] of Object.entries(makers)) {
    const promise = make();
    await promise;
    console.log(name, promise instanceof Native);
  }
})();
