// The clock can tick over between the two calls.
const { note } = require('../helpers/order.cjs');

setTimeout(note('long'), 2);
setTimeout(note('short'), 1);
