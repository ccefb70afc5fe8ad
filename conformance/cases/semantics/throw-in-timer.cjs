// After a handled throw the other due timers run in the same pass, and the thrower's ticks come late.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

setTimeout(() => { process.nextTick(say('tick')); Promise.resolve().then(say('reaction')); throw new Error('A'); }, 1);
setTimeout(say('B'), 1);
setTimeout(say('C'), 1);
setImmediate(say('immediate'));
spin(5);
