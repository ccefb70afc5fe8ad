// A listener accepts one connection per loop turn.
const net = require('net');
const { spin } = require('../../helpers/callbacks.cjs');

const seen = [];
const server = net.createServer((peer) => { seen.push('accept'); peer.destroy(); });
server.listen(0, '127.0.0.1', () => {
  for (let i = 0; i < 3; i++) net.connect(server.address().port, '127.0.0.1').on('connect', () => seen.push('connect')).resume();
  process.nextTick(spin, 20);
  (function turn(n) {
    if (n) return setImmediate(() => { console.log(seen.splice(0).sort().join() || '-'); turn(n - 1); });
    server.close();
  })(4);
});
