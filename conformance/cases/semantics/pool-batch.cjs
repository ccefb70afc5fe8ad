// Finished jobs arrive as one batch, ticks drain between them, and late finishers wait a turn.
// env: UV_THREADPOOL_SIZE=1
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');

fs.stat(__filename, () => {
  console.log('first');
  process.nextTick(say('tick'));
  setImmediate(say('immediate'));
  fs.stat(__filename, say('late'));
  spin(40);
});
fs.stat(__filename, say('second'));
spin(40);
