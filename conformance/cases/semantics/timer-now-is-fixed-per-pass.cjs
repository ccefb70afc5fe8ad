// A timer that falls due during a timers pass waits for the next pass, after the immediates.
const { say, spin } = require('../../helpers/callbacks.cjs');

setTimeout(() => { console.log('A'); setImmediate(say('immediate')); spin(120); }, 1);
setTimeout(say('B'), 100);
