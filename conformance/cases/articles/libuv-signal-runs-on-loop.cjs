// A signal listener never interrupts running code; it runs in the poll phase.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('SIGTERM', say('SIGTERM'));
setImmediate(say('immediate'));
setTimeout(say('timeout'), 0);
process.kill(process.pid, 'SIGTERM');
process.nextTick(say('tick'));
spin(20);
console.log('sync end');
