// A tick queues another tick. Does the waiting promise get between them?
const fs = require('fs');

setImmediate(() => console.log('immediate'));
setTimeout(() => console.log('timer'), 0);
Promise.resolve().then(() => console.log('promise'));
fs.readFile(__filename, () => console.log('file'));
process.nextTick(() => {
  process.nextTick(() => console.log('inner tick'));
  console.log('tick');
});
console.log('last line');
