// A pass chooses its next timer before the drain, so a tick can clear that timer but not refresh it away.
const { spin } = require('../../helpers/callbacks.cjs');

setTimeout(() => process.nextTick(() => second.refresh()), 5);
const second = setTimeout(() => {
  console.log('second');
  process.nextTick(clearTimeout, third);
}, 5);
const third = setTimeout(() => console.log('third'), 5);
setImmediate(() => console.log('immediate'));
spin(20);
