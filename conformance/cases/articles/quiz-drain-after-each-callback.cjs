// Ticks and promise reactions drain after every timer and immediate, not only between phases.
const { say, spin } = require('../../helpers/callbacks.cjs');

const task = (label) => () => {
  console.log(label);
  Promise.resolve().then(say(`${label} reaction`));
  process.nextTick(say(`${label} tick`));
};
setTimeout(task('timeout 1'), 1);
setTimeout(task('timeout 2'), 1);
setImmediate(task('immediate 1'));
setImmediate(task('immediate 2'));
spin(5);
