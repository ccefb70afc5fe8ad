// The forms in which a key and its certificate can be given, and the choice among several.
const tls = require('tls');
const { attempt } = require('../../helpers/attempt.cjs');
const { handshake, identity, pem } = require('../../helpers/tls.cjs');

const [ec, rsa] = [identity('good'), identity('self-signed')];
const both = { key: [ec.key, rsa.key], cert: [rsa.cert, ec.cert] };
const peerKey = (socket) => (socket.getPeerCertificate().modulus ? 'RSA' : 'EC');
const lenient = { rejectUnauthorized: false };

(async () => {
  const servers = {
    pfx: { pfx: pem('good.pfx'), passphrase: 'sesame' },
    'pfx with its own passphrase': { pfx: [{ buf: pem('good.pfx'), passphrase: 'sesame' }], passphrase: 'other' },
    'pfx under triple DES': { pfx: pem('good-triple-des.pfx') },
    'a traditional encrypted key': { cert: ec.cert, key: pem('leaf-traditional.key'), passphrase: 'sesame' },
    'key exchange on P-521': { ...ec, ecdhCurve: 'secp521r1' },
  };
  for (const [label, options] of Object.entries(servers)) console.log(label, await handshake(options, {}));
  const bundled = { ...servers.pfx, ca: undefined };
  console.log(
    'a bundle brings its root',
    await handshake({ ...bundled, requestCert: true }, bundled, (socket) => socket.authorized),
  );
  for (const ciphers of ['ECDHE-RSA-AES128-GCM-SHA256', 'ECDHE-ECDSA-AES128-GCM-SHA256']) {
    console.log(ciphers, (await handshake(both, { ...lenient, ciphers, maxVersion: 'TLSv1.2' }, peerKey)).client);
  }
  console.log('TLS 1.3', (await handshake(both, lenient, peerKey)).client);

  for (const options of [
    { pfx: pem('good.pfx') },
    { pfx: pem('good-rc2.pfx'), passphrase: 'sesame' },
    { pfx: 'nonsense' },
    { key: pem('leaf-traditional.key'), passphrase: 'wrong' },
    { key: pem('rsa-2048.key'), cert: rsa.cert },
    { ciphers: 'DEFAULT@SECLEVEL=3', cert: rsa.cert },
    { ciphers: 'DEFAULT@SECLEVEL=9' },
    { ciphers: 'TLS_NONSENSE' },
    { ecdhCurve: 'P-256:nonsense' },
    { sessionIdContext: 1 },
    { privateKeyIdentifier: 'x' },
    { ticketKeys: Buffer.alloc(1) },
    'options',
  ]) {
    attempt(() => Boolean(tls.createSecureContext(options)));
  }
})();
