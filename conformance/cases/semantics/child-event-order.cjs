// Order of a finished child's events, and when a failed spawn reports.
const { say, spin } = require('../../helpers/callbacks.cjs');

const { spawn } = require('child_process');
const child = spawn('echo', ['x']);
for (const name of ['spawn', 'exit', 'close']) child.on(name, say(name));
child.stdout.on('data', say('data')).on('end', say('end'));
spawn('/nonexistent/program').on('error', (err) => console.log(err.code));
setImmediate(say('immediate'));
spin(100);
