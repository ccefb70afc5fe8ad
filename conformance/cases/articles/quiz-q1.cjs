// Quiz 1: an immediate, a file read and a zero timer queued from the main script.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');

setImmediate(say('immediate'));
fs.readFile(__filename, 'utf8', say('read'));
setTimeout(say('timeout'), 0);
console.log('sync', 1);
console.log('sync end');
