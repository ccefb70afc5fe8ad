// If the last immediate of a turn throws, immediates it queued run in that same check phase.
const { say, spin } = require('../../helpers/callbacks.cjs');

process.on('uncaughtException', (err, origin) => console.log('caught', err.message, origin));

setImmediate(() => {
  process.nextTick(say('tick'));
  setImmediate(say('queued by A'));
  setTimeout(say('timeout'), 1);
  spin(5);
  throw new Error('A');
});
