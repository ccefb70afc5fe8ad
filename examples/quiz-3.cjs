// The read queues more work. Does the timer still beat the immediate there?
const fs = require('fs');

setImmediate(() => console.log('immediate'));
setTimeout(() => console.log('timer'), 0);
Promise.resolve().then(() => console.log('promise'));
fs.readFile(__filename, () => {
  setTimeout(() => console.log('inner timer'), 0);
  process.nextTick(() => console.log('inner tick'));
  setImmediate(() => console.log('inner immediate'));
  console.log('file');
});
process.nextTick(() => console.log('tick'));
console.log('last line');
