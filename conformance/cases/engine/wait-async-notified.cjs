// A waiter that has been notified is resumed even though nothing holds the loop.
const cells = new Int32Array(new SharedArrayBuffer(4));
Atomics.waitAsync(cells, 0, 0).value.then(console.log);
console.log(Atomics.notify(cells, 0));
