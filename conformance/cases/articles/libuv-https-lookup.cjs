// https queues for the pool only for its lookup; the handshake runs on the loop. Needs the openssl command.
const fs = require('fs');
const path = require('path');
const https = require('https');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { lookupVia, nameServer } = require('../../helpers/name-server.cjs');
const { dir } = require('../../helpers/scratch.cjs');

require('child_process').execFileSync('openssl', [
  'req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '1',
  '-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1',
  '-addext', 'basicConstraints=critical,CA:FALSE', '-keyout', 'key.pem', '-out', 'cert.pem',
], { cwd: dir, stdio: 'ignore' });
const key = fs.readFileSync(path.join(dir, 'key.pem'));
const cert = fs.readFileSync(path.join(dir, 'cert.pem'));
function serve(ready) {
  const server = https.createServer({ key, cert }, (req, res) => res.end('pong'));
  server.listen(0, '127.0.0.1', () => ready(server.address().port, server));
}
function get(options, done) {
  https.get({ agent: false, ca: cert, ...options }, (res) => {
    let body = '';
    res.on('data', (chunk) => { body += chunk; }).on('end', () => done(null, body));
  }).on('error', done);
}

nameServer((resolver, socket) => serve(async (port, server) => {
  await observe(hold(4), {
    name: (done) => get({ host: 'localhost', port }, done),
    address: (done) => get({ host: '127.0.0.1', port }, done),
    custom: (done) => get({ host: 'localhost', port, agent: new https.Agent({ lookup: lookupVia(resolver) }) }, done),
  }, ['address', 'custom']);
  server.close();
  socket.close();
}));
