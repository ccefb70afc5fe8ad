// TLS after plaintext on one socket, inside TLS, and over a Duplex that is no socket.
const { once } = require('events');
const net = require('net');
const { duplexPair } = require('stream');
const tls = require('tls');
const { identity, listen, pem } = require('../../helpers/tls.cjs');

const serve = (socket) => new tls.TLSSocket(socket, { isServer: true, ...identity('good') });
const call = (socket) => tls.connect({ socket, ca: pem('root.crt') });

async function echo(label, server, client) {
  server.pipe(server);
  let answer = '';
  client
    .on('data', (chunk) => {
      answer += chunk;
    })
    .end(label);
  await once(client, 'end');
  console.log(answer, client.authorized, client.remoteAddress);
}

(async () => {
  const [near, far] = duplexPair();
  await echo('over a duplex', serve(far), call(near));

  const listener = net.createServer();
  const address = await listen(listener);
  const plain = net.connect(address);
  const [accepted] = await once(listener, 'connection');
  accepted.write('STARTTLS');
  const outer = serve(accepted);
  console.log(`${await once(plain, 'data')}`);
  const tunnel = call(plain);
  await Promise.all([once(tunnel, 'secureConnect'), once(outer, 'secure')]);
  await echo('inside TLS', serve(outer), call(tunnel));
  listener.close();
})();
