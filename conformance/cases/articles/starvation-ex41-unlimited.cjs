// A file read queued behind 36 scrypt jobs waits for 33 or more of them.
const fs = require('fs');
const { check } = require('../../helpers/jobs.cjs');

let checks = 0;
for (let i = 0; i < 36; i++) check(() => checks++);
fs.readFile(__filename, () => console.log('at least 33 checks came first:', checks >= 33));
process.on('exit', () => console.log('checks:', checks));
