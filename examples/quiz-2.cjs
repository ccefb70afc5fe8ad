// A promise and a tick join in. Does it matter which was queued first?
const fs = require('fs');

setImmediate(() => console.log('immediate'));
Promise.resolve().then(() => console.log('promise'));
fs.readFile(__filename, () => console.log('file'));
setTimeout(() => console.log('timer'), 0);
process.nextTick(() => console.log('tick'));
console.log('last line');
