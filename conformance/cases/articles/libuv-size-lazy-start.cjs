// All pool threads start together, inside the call that submits the first job. Needs /proc.
const fs = require('fs');
const { threadCount } = require('../../helpers/jobs.cjs');

const before = threadCount();
fs.stat(__filename, () => {});
const afterFirst = threadCount();
fs.stat(__filename, () => {});
console.log('first job added', afterFirst - before, 'second job added', threadCount() - afterFirst);
