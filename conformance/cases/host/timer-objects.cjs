// Timeout and Immediate objects: references, numbers, disposal and arguments.
const timeout = setTimeout(() => console.log('cleared by number, yet fired'), 1);
console.log(timeout.constructor.name, timeout.hasRef(), timeout.unref().hasRef(), timeout.ref() === timeout);
clearTimeout(`${timeout}`);
console.log(timeout._destroyed, timeout._idleTimeout, timeout.refresh()._destroyed);

const immediate = setImmediate(() => console.log('disposed of, yet ran'));
immediate[Symbol.dispose]();
console.log(immediate.constructor.name, immediate.hasRef(), immediate._destroyed);

let rounds = 0;
const again = setTimeout(function (...args) {
  console.log(this === again, args);
  if (++rounds === 1) setImmediate(() => again.refresh());
}, 1, 'a', 'b');

for (const start of [setTimeout, setInterval, setImmediate, queueMicrotask, process.nextTick]) {
  try {
    start('not a function');
  } catch (error) {
    console.log(`${error}`);
  }
}
