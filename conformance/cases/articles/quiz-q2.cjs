// Quiz 2: quiz 1 plus a promise reaction and a tick; the tick runs first although queued last.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');

setImmediate(say('immediate'));
Promise.resolve('reaction').then(console.log);
fs.readFile(__filename, 'utf8', say('read'));
setTimeout(say('timeout'), 0);
process.nextTick(say('tick'));
console.log('sync', 1);
console.log('sync end');
