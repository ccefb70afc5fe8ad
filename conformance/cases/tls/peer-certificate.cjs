// How a certificate and its issuers are described.
const { handshake, identity } = require('../../helpers/tls.cjs');

function describe(socket) {
  const { raw, pubkey, issuerCertificate: issuer, ...rest } = socket.getPeerCertificate(true);
  if (!raw) return undefined;
  const root = issuer.issuerCertificate;
  const x509 = socket.getPeerX509Certificate();
  return [
    rest,
    pubkey.length,
    issuer.subject.CN,
    root.ca,
    root.issuerCertificate === root,
    x509.issuer,
    x509.checkHost('a.example.test'),
  ];
}

handshake(identity('under-middle'), {}, describe).then(({ client }) => console.log(client));
