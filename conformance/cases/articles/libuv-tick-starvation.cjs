// A chain of ticks keeps timers, I/O and immediates waiting until it ends.
const fs = require('fs');
const { spin } = require('../../helpers/callbacks.cjs');

let links = 0;
const report = (label) => () => console.log(label, 'after', links);
setTimeout(report('timeout'), 0);
fs.stat(__filename, report('stat'));
setImmediate(report('immediate'));
(function link() {
  if (++links === 1000) spin(50);
  if (links < 20000) process.nextTick(link);
})();
