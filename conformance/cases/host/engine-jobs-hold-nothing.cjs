// Atomics.waitAsync settles through the loop, and neither it nor a FinalizationRegistry keeps the process open.
const cells = new Int32Array(new SharedArrayBuffer(12));
const hold = setInterval(() => {}, 1000);

new FinalizationRegistry(() => {}).register(cells, 'held');
Atomics.waitAsync(cells, 0, 0).value.then(() => console.log('woken by nothing'));
Atomics.waitAsync(cells, 1, 0).value.then(async (result) => {
  console.log(result, await Atomics.waitAsync(cells, 2, 0, 1).value);
  clearInterval(hold);
});
setImmediate(() => Atomics.notify(cells, 1));
