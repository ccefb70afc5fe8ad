// A referenced interval keeps the process alive until process.exit ends it.
const { say } = require('../../helpers/callbacks.cjs');

let beats = 0;
process.on('beforeExit', say('beforeExit'));
process.on('exit', (code) => console.log('exit', code));
setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 3) process.exit();
}, 2);
