// Which certificate chains a client accepts, and the code for each that it does not.
const { handshake, identity, pem } = require('../../helpers/tls.cjs');

const root = pem('root.crt');
const chain = (...names) => ({ ...identity(names[0]), cert: Buffer.concat(names.map((name) => pem(`${name}.crt`))) });
const attempts = [
  ...[
    'good',
    'version-1',
    'expired',
    'not-yet-valid',
    'client-only',
    'unknown-critical',
    'forged',
    'under-middle',
    'under-too-deep',
    'under-not-ca',
    'under-no-signing',
    'under-only-example',
    'under-no-loopback',
    'self-signed',
  ].map((name) => [name, identity(name), {}]),
  ['within a constraint', identity('within-constraint'), { servername: 'www.example.test' }],
  ['self-signed as ca', identity('self-signed'), { ca: pem('self-signed.crt') }],
  ['unknown issuer', identity('good'), { ca: undefined }],
  ['unknown root', identity('under-middle'), { ca: undefined }],
  ['unknown root, sent', chain('under-middle', 'root'), { ca: undefined }],
  ['only the middle trusted', identity('under-middle'), { ca: pem('middle.crt') }],
  ['partial chain allowed', identity('under-middle'), { ca: pem('middle.crt'), allowPartialTrustChain: true }],
  ['only the leaf trusted', identity('good'), { ca: pem('good.crt') }],
  ['revoked', identity('revoked'), { crl: pem('root.crl') }],
  ['not revoked', identity('good'), { crl: pem('root.crl') }],
  ['no list for the issuer', identity('under-middle'), { crl: pem('root.crl') }],
  ['wildcard', identity('good'), { servername: 'a.example.test' }],
  ['wildcard, too deep', identity('good'), { servername: 'a.b.example.test' }],
  ['address', identity('good'), { servername: undefined }],
  ['address, only a common name', identity('version-1'), { servername: undefined }],
];

(async () => {
  for (const [label, server, client] of attempts) {
    const verdict = (socket) => socket.authorizationError ?? 'authorized';
    console.log(
      `${label}: ${(await handshake(server, { ca: root, rejectUnauthorized: false, ...client }, verdict)).client}`,
    );
  }
})();
