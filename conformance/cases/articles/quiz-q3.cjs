// Quiz 3: work queued inside a read callback runs as tick, immediate, timer.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');

setImmediate(say('outer immediate'));
setTimeout(say('outer timeout'), 0);
Promise.resolve('reaction').then(console.log);
fs.readFile(__filename, 'utf8', () => {
  setTimeout(say('inner timeout'), 0);
  process.nextTick(say('inner tick'));
  setImmediate(say('inner immediate'));
  console.log('read');
});
process.nextTick(say('outer tick'));
console.log('sync end');
