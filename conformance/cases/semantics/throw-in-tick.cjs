// A throwing tick abandons the drain; the rest runs at the next drain point.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

process.nextTick(() => { throw new Error('tick 1'); });
process.nextTick(say('tick 2'));
Promise.resolve().then(say('reaction'));
setTimeout(say('timeout 1'), 1);
setTimeout(say('timeout 2'), 1);
spin(5);
