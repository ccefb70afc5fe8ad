// Certificates made by make-certificates.sh, and one TLS connection over loopback.
const { readFileSync } = require('fs');
const { join } = require('path');
const tls = require('tls');
const { listen } = require('./raw-http.cjs');

const pem = (name) => readFileSync(join(__dirname, 'certificates', name));

/** The `key` and `cert` options for the named certificate. */
function identity(name) {
  return { key: pem(name === 'self-signed' ? 'self-signed.key' : 'leaf.key'), cert: pem(`${name}.crt`) };
}

/** Connects once, and gives what `describe` says of the client and of the server's socket, or each side's error code. */
async function handshake(serverOptions, clientOptions, describe = () => 'ok') {
  const server = tls.createServer(serverOptions);
  const serverSide = new Promise((resolve) => {
    server.on('tlsClientError', (error) => resolve(error.code));
    server.on('secureConnection', (socket) => {
      resolve(describe(socket));
      socket.on('error', () => {}).end();
    });
  });
  const client = tls.connect({
    ...(await listen(server)),
    servername: 'localhost',
    ca: pem('root.crt'),
    ...clientOptions,
  });
  const clientSide = new Promise((resolve) => {
    client
      .on('error', (error) => resolve(error.code))
      .on('secureConnect', () => resolve(describe(client)))
      .resume();
  });
  const result = { client: await clientSide, server: await serverSide };
  server.close();
  return result;
}

module.exports = { handshake, identity, listen, pem };
