// Signals run last in their poll, in arrival order, once per delivery.
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('SIGUSR2', say('SIGUSR2'));
process.on('SIGHUP', say('SIGHUP'));
for (const name of ['SIGUSR2', 'SIGHUP', 'SIGUSR2']) { process.kill(process.pid, name); spin(5); }
fs.stat(__filename, say('stat'));
setImmediate(say('immediate'));
spin(40);
