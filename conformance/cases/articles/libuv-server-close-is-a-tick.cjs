// An idle server's close callback comes from the tick queue, not from the close phase.
const net = require('net');
const { say } = require('../../helpers/callbacks.cjs');

const server = net.createServer().listen(0, '127.0.0.1', () => setTimeout(() => {
  setImmediate(say('immediate'));
  Promise.resolve().then(say('reaction'));
  server.close(say('server closed'));
}, 1));
