// With everything ready before the loop starts: tick, reaction, timer, I/O, immediate, close.
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');

// Destroying the socket at once closes its handle before any connect attempt is made.
require('net').connect(1, '127.0.0.1').on('close', say('close')).destroy();
setImmediate(say('immediate'));
fs.stat(__filename, say('stat'));
setTimeout(say('timeout'), 0);
Promise.resolve().then(say('reaction'));
process.nextTick(say('tick'));
spin(60);
