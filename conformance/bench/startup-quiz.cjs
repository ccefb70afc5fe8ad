// A quiz with one read. It prints its lines sorted, since runtimes settle its races differently.
const fs = require('fs');

const lines = [];
const note = (line) => () => lines.push(line) === 5 && console.log(lines.sort().join());
setImmediate(note('immediate'));
Promise.resolve().then(note('promise'));
fs.readFile(__filename, 'utf8', note('read'));
setTimeout(note('timer'), 0);
process.nextTick(note('tick'));
