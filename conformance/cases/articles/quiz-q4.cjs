// Quiz 4: a tick queued by a tick still runs ahead of a waiting promise reaction.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');

setImmediate(say('immediate'));
setTimeout(say('timeout'), 0);
Promise.resolve('reaction').then(console.log);
fs.readFile(__filename, 'utf8', say('read'));
process.nextTick(() => {
  process.nextTick(say('nested tick'));
  console.log('tick');
});
console.log('sync end');
