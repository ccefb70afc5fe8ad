// A context kept as tracing packages keep it: copied to each new resource from a stack of the package's own.
const { createHook, executionAsyncResource } = require('node:async_hooks');
const fs = require('node:fs');
const net = require('node:net');

const CONTEXT = Symbol('context');
const stack = [];
createHook({
  init: (_id, _type, _trigger, resource) => (resource[CONTEXT] = stack.at(-1)),
  before: () => stack.push(executionAsyncResource()[CONTEXT]),
  after: () => stack.pop(),
}).enable();

function within(name, work) {
  stack.push(name);
  try {
    return work();
  } finally {
    stack.pop();
  }
}

const STARTS = {
  tick: (done) => process.nextTick(done),
  microtask: (done) => queueMicrotask(done),
  timer: (done) => setTimeout(done, 1),
  then: (done) => Promise.resolve().then(done),
  await: async (done) => done(await fs.promises.stat(__filename)),
  readFile: (done) => fs.readFile(__filename, done),
  connect(done) {
    const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () => {
      net.connect(server.address().port, '127.0.0.1').resume().on('end', () => server.close()).on('end', done);
    });
  },
};
const seen = Object.entries(STARTS).map(([name, start]) => {
  return new Promise((resolve) => within(name, () => start(() => resolve(stack.at(-1)))));
});
Promise.all(seen).then((names) => console.log(names.join(' ')));
