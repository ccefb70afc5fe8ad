// The first console.log takes Node several milliseconds, which is enough to reorder these.
const { note } = require('../helpers/order.cjs');

setTimeout(note('long'), 5);
console.log('start');
setTimeout(note('short'), 1);
