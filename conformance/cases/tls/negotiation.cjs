// Versions, ciphers, ALPN, SNI and client certificates.
const tls = require('tls');
const { handshake, identity, pem } = require('../../helpers/tls.cjs');

const good = identity('good');
const mutual = { ...good, ca: pem('root.crt'), requestCert: true };
const cipher = (socket) => `${socket.getProtocol()} ${socket.getCipher().name}`;
const protocol = (socket) => socket.alpnProtocol;
const peer = (socket) => `${socket.authorized} ${socket.authorizationError} ${socket.getPeerCertificate().issuer?.CN}`;
const bySni = (name, done) => setImmediate(done, null, tls.createSecureContext(identity('under-middle')));
const attempts = {
  default: [good, {}, cipher],
  'TLS 1.2': [good, { maxVersion: 'TLSv1.2' }, cipher],
  'TLS 1.2, RSA': [identity('self-signed'), { maxVersion: 'TLSv1.2', ca: pem('self-signed.crt') }, cipher],
  'a cipher class': [good, { maxVersion: 'TLSv1.2', ciphers: 'ECDHE+CHACHA20:!aRSA' }, cipher],
  'no version in common': [{ ...good, minVersion: 'TLSv1.3' }, { maxVersion: 'TLSv1.2' }],
  'no cipher in common': [{ ...good, ciphers: 'TLS_AES_128_GCM_SHA256' }, { ciphers: 'TLS_AES_256_GCM_SHA384' }],
  ALPN: [{ ...good, ALPNProtocols: ['b', 'a'] }, { ALPNProtocols: ['a', 'b'] }, protocol],
  'ALPN by callback': [
    { ...good, ALPNCallback: ({ protocols }) => protocols.at(-1) },
    { ALPNProtocols: ['a', 'z'] },
    protocol,
  ],
  'no ALPN in common': [{ ...good, ALPNProtocols: ['b'] }, { ALPNProtocols: ['a'] }],
  SNI: [
    { ...good, SNICallback: bySni },
    {},
    (socket) => `${socket.servername} ${socket.getPeerCertificate().issuer?.CN}`,
  ],
  'no signature in common': [{ ...good, sigalgs: 'ECDSA+SHA256' }, { sigalgs: 'RSA-PSS+SHA256' }],
  'encrypted key': [{ ...good, key: pem('leaf-encrypted.key'), passphrase: 'sesame' }, {}],
  'client certificate': [mutual, identity('client-only'), peer],
  'expired client certificate': [{ ...mutual, rejectUnauthorized: false }, identity('expired'), peer],
  'no client certificate': [mutual, {}],
};

(async () => {
  for (const [label, attempt] of Object.entries(attempts))
    console.log(label, JSON.stringify(await handshake(...attempt)));
})();
