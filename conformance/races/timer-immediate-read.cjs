// A read takes four pool trips, so it follows the immediate; the timer can land anywhere.
const fs = require('fs');
const { note } = require('../helpers/order.cjs');

setImmediate(note('immediate'));
fs.readFile(__filename, note('read'));
setTimeout(note('timer'), 0);
