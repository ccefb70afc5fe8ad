const { once } = require('node:events');
const { inspect } = require('node:util');
const { Worker } = require('node:worker_threads');

const THROWN = [
  'Symbol("plain")',
  '{ [Symbol.for("nodejs.util.inspect.custom")]: () => "shown its own way" }',
  '(globalThis.Error = globalThis.Object = null, new RangeError("with the built-ins broken"))',
  'require("node:vm").runInNewContext("new RangeError(`from a context`)")',
];

(async () => {
  for (const value of THROWN) {
    const [error] = await once(new Worker(`throw ${value}`, { eval: true }), 'error');
    console.log(typeof error, error instanceof RangeError ? error.message : inspect(error));
  }
  const worker = new Worker('setInterval(() => {}, 1e6)', { eval: true });
  await once(worker, 'online');
  console.log(worker.threadName);
  process.noDeprecation = true;
  worker.terminate((...args) => console.log(args));
})();
