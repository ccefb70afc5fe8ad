// A pool thread finishing its job wakes a loop that has nothing else to wake it.
const fs = require('fs');
const { makeFifo } = require('../../helpers/scratch.cjs');

const fifo = makeFifo();
const farOff = setTimeout(() => console.log('woke only for the timer'), 2500);
fs.readFile(fifo, 'utf8', (err, text) => { console.log('read', text); clearTimeout(farOff); });
// The writer outlives the read, so its exit is not what wakes the loop.
const writer = require('child_process').spawn('sh', ['-c', 'sleep 0.05; printf late >"$0"; read x', fifo],
  { stdio: ['pipe', 'ignore', 'ignore'] });
writer.unref();
writer.stdin.unref?.();
