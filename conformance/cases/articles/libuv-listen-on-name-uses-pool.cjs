// listen does use the pool when its host is a name rather than an address.
const net = require('net');
const { hold, observe } = require('../../helpers/barrier.cjs');

const listenOn = (host) => (done) => {
  const server = net.createServer().listen(0, host, () => { server.close(); done(); });
};
observe(hold(4), { name: listenOn('localhost'), address: listenOn('127.0.0.1') }, ['address']);
