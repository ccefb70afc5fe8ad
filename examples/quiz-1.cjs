// Three callbacks and a plain line. In which order do they print?
const fs = require('fs');

setImmediate(() => console.log('immediate'));
fs.readFile(__filename, () => console.log('file'));
setTimeout(() => console.log('timer'), 0);
console.log('last line');
