// Descriptors are small integers: 1 is stdout, and a closed number is handed out again.
const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

const first = fs.openSync(__filename, 'r');
fs.closeSync(first);
const second = fs.openSync(path.join(dir, 'other'), 'w');
fs.writeSync(1, `above stdio: ${first > 2}, reused: ${first === second}\n`);
fs.writeSync(1, `stdout ${process.stdout.fd}, stderr ${process.stderr.fd}\n`);
