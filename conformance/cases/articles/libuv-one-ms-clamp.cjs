// Delays of 0, a fraction and none all become 1 ms, so they fire in creation order.
const { say } = require('../../helpers/callbacks.cjs');

const timers = [
  setTimeout(say('1'), 1), setTimeout(say('0'), 0), setTimeout(say('0.4'), 0.4), setTimeout(say('none')),
];
console.log(timers.map((timer) => timer._idleTimeout).join());
const start = performance.now();
(function chain(left) {
  if (left) setTimeout(chain, 0, left - 1);
  else console.log('50 chained zero timers took 48 ms or more:', performance.now() - start >= 48);
})(50);
