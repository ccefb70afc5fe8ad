// A timer's start time is read from the clock when it is created, not cached per callback.
const { say, spin } = require('../../helpers/callbacks.cjs');

setTimeout(say('30 ms, made first'), 30);
spin(40);
setTimeout(say('5 ms, made 40 ms later'), 5);
