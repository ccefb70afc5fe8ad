// The keys and signatures of a chain, and the security level that each needs.
const { createPrivateKey } = require('crypto');
const { hex, newKey } = require('../../helpers/pki.cjs');
const { pem } = require('../../helpers/tls.cjs');
const { chain, report } = require('../../helpers/trial.cjs');

const rsa = createPrivateKey(pem('rsa-2048.key'));
const smallRsa = createPrivateKey(pem('rsa-1024.key'));
const curve = (namedCurve) => newKey('ec', { namedCurve });
const level = (number) => ({ ciphers: `DEFAULT@SECLEVEL=${number}` });
const signed = (key, how, options) => () => chain({ middle: { key }, leaf: how, ...options });

report({
  ...Object.fromEntries(
    ['md5', 'sha1', 'sha224', 'sha384', 'sha512'].map((digest) => [`RSA with ${digest}`, signed(rsa, { digest })]),
  ),
  ...Object.fromEntries([0, 20, 32, 100].map((salt) => [`PSS with a salt of ${salt}`, signed(rsa, { salt })])),
  'PSS with another salt than it states': signed(rsa, { salt: 32, statedSalt: 20 }),
  'PSS with SHA-512': signed(rsa, { salt: 64, digest: 'sha512' }),
  'P-256 with SHA-1': signed(curve('P-256'), { digest: 'sha1' }),
  'P-256 with SHA-512': signed(curve('P-256'), { digest: 'sha512' }),
  'P-384 with SHA-256': signed(curve('P-384'), {}),
  'P-521': signed(curve('P-521'), { digest: 'sha512' }),
  'P-521, forged': signed(curve('P-521'), { digest: 'sha512', signer: curve('P-521') }),
  secp256k1: signed(curve('secp256k1'), {}),
  'a signature of another type than the key': signed(rsa, { signer: newKey() }),
  'a root that signed itself with SHA-1': () => chain({ root: { key: rsa, digest: 'sha1' } }),
  'a leaf on P-521': () => chain({ leaf: { key: curve('P-521') } }),
  'a leaf on P-521, TLS 1.2': () => chain({ leaf: { key: curve('P-521') }, maxVersion: 'TLSv1.2' }),
  'a small leaf': () => chain({ leaf: { key: smallRsa } }),
  'a small leaf, level 1': () => chain({ leaf: { key: smallRsa }, ...level(1) }),
  'a small issuer': signed(smallRsa, {}),
  'a small issuer, level 1': signed(smallRsa, {}, level(1)),
  'a small issuer, forged, level 1': signed(smallRsa, { signer: rsa }, level(1)),
  'a small root': () => chain({ root: { key: smallRsa } }),
  'SHA-1, level 0': signed(rsa, { digest: 'sha1' }, level(0)),
  'SHA-1, level 1': signed(rsa, { digest: 'sha1' }, level(1)),
  'SHA-1, level 0 and then 2': signed(rsa, { digest: 'sha1' }, { ciphers: 'DEFAULT@SECLEVEL=0:@SECLEVEL=2' }),
  'Ed25519, level 3': () => chain(level(3)),
  'RSA, level 3': signed(rsa, {}, level(3)),
  'SHA-224, level 3': signed(curve('P-256'), { digest: 'sha224' }, level(3)),
  'an issuer of small order': () => chain({ middle: { spki: hex(`302a300506032b657003210001${'00'.repeat(31)}`) } }),
});
