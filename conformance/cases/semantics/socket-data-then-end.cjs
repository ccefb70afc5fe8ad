// When data and the FIN arrive together, end still comes one turn after data.
const { say, spin } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => {
  peer.on('data', () => { console.log('data'); setImmediate(say('immediate')); }).on('end', say('end'));
  client.write('x');
  client.destroy();
  spin(20);
});
