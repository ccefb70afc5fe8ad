// From the main script, zero timer against immediate depends on whether the clock ticks over first.
const { say } = require('../../helpers/callbacks.cjs');

setTimeout(say('timeout'), 0);
setImmediate(say('immediate'));
