// Unusable keys and options are refused when the context is made.
const tls = require('tls');
const { identity, pem } = require('../../helpers/tls.cjs');

for (const options of [
  { key: 'text' },
  { cert: 'text' },
  { crl: 'text' },
  { ca: 1 },
  { ...identity('good'), cert: pem('root.crt') },
  { key: pem('leaf-encrypted.key'), passphrase: 'wrong' },
  { ciphers: 'none-such' },
  { ecdhCurve: 'none-such' },
  { minVersion: 'TLSv9' },
  { secureProtocol: 'SSLv3_method' },
  { sessionTimeout: -1 },
]) {
  try {
    tls.createSecureContext(options);
    console.log('accepted');
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
