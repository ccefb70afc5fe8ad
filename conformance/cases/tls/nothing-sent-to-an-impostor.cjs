// Data written before the handshake is dropped if the certificate is refused, by default or by a listener.
const tls = require('tls');
const { identity, listen, pem } = require('../../helpers/tls.cjs');

(async () => {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    for (const options of [{}, { ca: pem('root.crt'), servername: 'elsewhere' }, { rejectUnauthorized: false }]) {
      const server = tls.createServer({ ...identity('good'), maxVersion }, (socket) => {
        socket.on('error', () => {}).on('data', () => console.log('leaked'));
      });
      const client = tls.connect({ ...(await listen(server)), ...options }, () => client.destroy(new Error('pinned')));
      client.write('secret');
      console.log(
        maxVersion,
        await new Promise((resolve) => client.on('error', (error) => resolve(error.code ?? error.message))),
      );
      await new Promise((resolve) => server.close(resolve));
    }
  }
})();
