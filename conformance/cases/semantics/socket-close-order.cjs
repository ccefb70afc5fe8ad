// Handles closed in one turn report in reverse order, with a tick drain after each.
const { say } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(3, (made) => made.forEach(({ client, peer }, i) => {
  client.on('close', () => { console.log('close', i); process.nextTick(say(`tick ${i}`)); }).destroy();
  peer.destroy();
}));
