// While readFileSync waits for data, no tick, timer or immediate runs.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');
const { makeFifo } = require('../../helpers/scratch.cjs');

const fifo = makeFifo();
require('child_process').spawn('sh', ['-c', 'exec >"$0"; sleep 0.05; printf data', fifo], { stdio: 'ignore' });
setTimeout(say('timeout'), 1);
setImmediate(say('immediate'));
process.nextTick(say('tick'));
console.log('read returned', fs.readFileSync(fifo, 'utf8'));
