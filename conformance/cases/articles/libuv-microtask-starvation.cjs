// A chain of promise reactions starves the loop too, and also any tick queued from inside it.
const fs = require('fs');
const { spin } = require('../../helpers/callbacks.cjs');

let links = 0;
const report = (label) => () => console.log(label, 'after', links);
setTimeout(report('timeout'), 0);
fs.stat(__filename, report('stat'));
setImmediate(report('immediate'));
(function link() {
  if (++links === 1000) { process.nextTick(report('tick')); spin(50); }
  if (links < 20000) Promise.resolve().then(link);
})();
