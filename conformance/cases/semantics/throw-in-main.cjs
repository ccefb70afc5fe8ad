// A handled throw from the main script does not delay its ticks and microtasks.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

process.nextTick(say('tick'));
Promise.resolve().then(say('reaction'));
setTimeout(say('timeout'), 1);
spin(5);
throw new Error('main');
