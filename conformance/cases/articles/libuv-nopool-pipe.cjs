// A Unix domain socket (a libuv pipe handle) works while the pool is stuck.
const net = require('net');
const path = require('path');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');
const { dir } = require('../../helpers/scratch.cjs');

observe(hold(4), {
  stat,
  pipe(done) {
    const name = path.join(dir, 'sock');
    const server = net.createServer((peer) => peer.end('hello')).listen(name, () => {
      net.connect(name).on('data', (data) => { server.close(); done(null, String(data)); });
    });
  },
}, ['pipe']);
