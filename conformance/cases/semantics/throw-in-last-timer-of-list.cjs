// If the thrower emptied its list, its ticks do run before the next list.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

setTimeout(() => { process.nextTick(say('tick')); throw new Error('A'); }, 1);
setTimeout(say('B'), 2);
spin(5);
