// A connection that is dropped or fed junk before its handshake is reported, and does not hold the server open.
const { once } = require('events');
const net = require('net');
const tls = require('tls');
const { identity, listen } = require('../../helpers/tls.cjs');

(async () => {
  const server = tls.createServer(identity('good'));
  const address = await listen(server);
  for (const text of ['', '*'.repeat(100)]) {
    net.connect(address).end(text).resume();
    const [error] = await once(server, 'tlsClientError');
    console.log(error.code);
  }
  server.close(() => console.log('closed'));
})();
