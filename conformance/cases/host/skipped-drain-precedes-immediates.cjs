// Ticks left by an I/O callback that threw run at the start of the check phase.
process.on('uncaughtException', (error, origin) => console.log(error, origin));
require('fs').stat(__filename, () => {
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
  throw 'thrown';
});
