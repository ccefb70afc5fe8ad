// A timer that has fired and is refreshed runs in the context of whoever refreshed it. One that is pending keeps its own.
const { AsyncLocalStorage } = require('node:async_hooks');

const request = new AsyncLocalStorage();
let runs = 0;
const timer = request.run('first', setTimeout, () => {
  console.log(request.getStore());
  if (++runs === 1) setImmediate(() => request.run('second', () => timer.refresh()));
}, 1);
request.run('while pending', () => timer.refresh());
