// A failed read takes one trip. Only read, timer, immediate is impossible: check follows poll.
const fs = require('fs');
const { note } = require('../helpers/order.cjs');

setImmediate(note('immediate'));
fs.readFile(`${__filename}.missing`, note('read'));
setTimeout(note('timer'), 0);
