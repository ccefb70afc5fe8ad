// After a handled throw the other immediates run in the same phase, and the thrower's ticks come late.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

setImmediate(() => { process.nextTick(say('tick')); setTimeout(say('timeout'), 1); spin(5); throw new Error('A'); });
setImmediate(say('B'));
setImmediate(say('C'));
