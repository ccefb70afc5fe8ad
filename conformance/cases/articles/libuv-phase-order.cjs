// Seen from an I/O callback, one turn goes on with check, close, timers and then the next poll.
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => fs.stat(__filename, () => {
  console.log('poll');
  fs.stat(__filename, () => { console.log('next poll'); peer.destroy(); });
  setTimeout(say('timers'), 0);
  client.on('close', say('close')).destroy();
  setImmediate(say('check'));
  process.nextTick(say('tick'));
  spin(50);
}));
