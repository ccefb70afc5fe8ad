// With two scrypt jobs in the pool at a time, the read beats the fifth.
const fs = require('fs');
const { check, limiter } = require('../../helpers/jobs.cjs');

const submit = limiter(2);
let checks = 0;
for (let i = 0; i < 36; i++) submit(check, () => checks++);
fs.readFile(__filename, () => console.log('fewer than 5 checks came first:', checks < 5));
process.on('exit', () => console.log('checks:', checks, 'peak in flight:', submit.peak));
