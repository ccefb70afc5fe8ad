// Listening, connecting and echoing over TCP work while the pool is stuck.
const net = require('net');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), {
  stat,
  tcp(done) {
    const server = net.createServer((peer) => peer.pipe(peer)).listen(0, '127.0.0.1', () => {
      net.connect(server.address().port, '127.0.0.1').end('echo').on('data', (data) => {
        server.close();
        done(null, String(data));
      });
    });
  },
}, ['tcp']);
