// A timer already due when the loop starts runs before the first poll and check.
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');

setImmediate(say('immediate'));
fs.stat(__filename, say('stat'));
setTimeout(say('timeout'), 0);
spin(50);
