// Under `-p` and `-e`, `crypto` is the module rather than the web global.
const { execFileSync } = require('child_process');

console.log(execFileSync(process.execPath, ['-p', "crypto === require('crypto')"], { encoding: 'utf8' }));
