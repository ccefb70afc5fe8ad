// Overdue timers run list by list, one list per delay, so a later deadline can fire first.
const { say, spin } = require('../../helpers/callbacks.cjs');

setTimeout(say('A: delay 10, due first'), 10);
setTimeout(say('B: delay 40, due second'), 40);
spin(50);
setTimeout(say('C: delay 10, due third'), 10);
spin(20);
