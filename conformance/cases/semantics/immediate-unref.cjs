// An unreferenced immediate neither holds the loop nor shortens the poll.
const { run } = require('../../helpers/scratch.cjs');

run('alone', `setImmediate(() => console.log('ran')).unref();`);
run('with a timer', `setTimeout(() => {
  const start = Date.now();
  setImmediate(() => console.log('after the poll slept', Date.now() - start > 80)).unref();
  setTimeout(() => console.log('timeout'), 100);
}, 50);`);
