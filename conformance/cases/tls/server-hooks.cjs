// What a server's program can be asked during a handshake, and the Finished messages that end it.
const { constants } = require('crypto');
const { once } = require('events');
const tls = require('tls');
const { handshake, identity, listen, pem } = require('../../helpers/tls.cjs');

const trusting = { ca: pem('root.crt'), servername: 'localhost' };

async function visit(address, options, prepare = () => {}) {
  const socket = tls.connect(
    { ...address, ...trusting, ...options },
    () => (socket.wasResumed = socket.isSessionReused()),
  );
  prepare(socket.on('session', (session) => (socket.saved = session)));
  await once(socket.resume(), 'close');
  return socket;
}

async function stapling(maxVersion, response) {
  const server = tls.createServer({ ...identity('good'), ca: trusting.ca, maxVersion }, (socket) => socket.end());
  server.on('OCSPRequest', (certificate, issuer, callback) => {
    console.log(
      'asked about',
      ...[certificate, issuer].map((der) => new (require('crypto').X509Certificate)(der).subject),
    );
    setImmediate(callback, null, response);
  });
  await visit(await listen(server), { requestOCSP: true }, (socket) => {
    socket.on('OCSPResponse', (stapled) => console.log('stapled', stapled && String(stapled)));
  });
  server.close();
}

async function storing() {
  const store = new Map();
  const options = { ...identity('good'), maxVersion: 'TLSv1.2', secureOptions: constants.SSL_OP_NO_TICKET };
  const server = tls.createServer(options, (socket) => socket.end(console.log('secure, with sessions:', store.size)));
  server.on('newSession', (id, data, callback) =>
    setImmediate(() => callback(store.set(id.toString('hex'), data) && undefined)),
  );
  server.on('resumeSession', (id, callback) => setImmediate(callback, null, store.get(id.toString('hex')) ?? null));
  const address = await listen(server);
  const { saved: session } = await visit(address);
  console.log('resumed', (await visit(address, { session })).wasResumed);
  store.clear();
  console.log('resumed', (await visit(address, { session })).wasResumed);
  server.close();
}

(async () => {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const { client, server } = await handshake({ ...identity('good'), maxVersion }, {}, (socket) => [
      socket.getFinished().toString('hex'),
      socket.getPeerFinished().toString('hex'),
    ]);
    console.log(
      maxVersion,
      client[0].length / 2,
      client[0] === server[1],
      client[1] === server[0],
      client[0] === client[1],
    );
    await stapling(maxVersion, Buffer.from('still good'));
    await stapling(maxVersion, null);
  }
  await storing();
})();
