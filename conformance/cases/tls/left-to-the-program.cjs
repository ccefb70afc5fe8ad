// What a server's hooks may answer, what a timed-out handshake leaves, and what mocking packages read from a client.
const net = require('net');
const tls = require('tls');
const { handshake, identity, listen } = require('../../helpers/tls.cjs');

(async () => {
  const good = identity('good');
  console.log(await handshake({ ...good, SNICallback: (_, answer) => answer(null, tls.createSecureContext()) }, {}));
  console.log(await handshake({ ...good, ALPNCallback: () => 'unoffered' }, { ALPNProtocols: ['a'] }));
  const ownOptions = (socket) => socket[Object.getOwnPropertySymbols(socket).find((key) => key.description === 'connect-options')];
  console.log(await handshake(good, { ca: 'mine', rejectUnauthorized: false }, (socket) => ownOptions(socket)?.ca));

  const server = tls.createServer({ ...good, handshakeTimeout: 1 });
  server.on('tlsClientError', (error, socket) => setImmediate(() => {
    console.log(error.code, socket.destroyed);
    socket.destroy();
    server.close();
  }));
  net.connect(await listen(server));
})();
