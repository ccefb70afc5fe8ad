// X509Certificate follows OpenSSL's rules, which are not those of tls.checkServerIdentity.
const { X509Certificate } = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');
const { general, keyUsage, sequence } = require('../../helpers/pki.cjs');
const { leaf, root } = require('../../helpers/trial.cjs');

const { dns, email } = general;
const issuer = root({ extensions: { keyUsage: keyUsage('sign') } });
const names = [
  dns('f*.example.test'),
  dns('*.w.test'),
  dns('*.test'),
  dns('a*b.v.test'),
  dns('Deep.Down.x.test'),
  email('Me@Host.test'),
];
const certificate = new X509Certificate(leaf(issuer, { extensions: { altNames: sequence(names) } }).pem);

console.log(new X509Certificate(issuer.pem).ca, certificate.checkIssued(new X509Certificate(issuer.pem)));
console.log(certificate.signatureAlgorithm, certificate.signatureAlgorithmOid);
const hosts = [
  'foo.example.test',
  'A.w.test',
  'a.b.w.test',
  'a/b.w.test',
  'a_b.w.test',
  '*.w.test',
  'y.test',
  'axb.v.test',
  '.x.test',
  'a.example.test',
];
for (const options of [
  {},
  { wildcards: false },
  { partialWildcards: false },
  { multiLabelWildcards: true },
  { singleLabelSubdomains: true },
  { subject: 'always' },
]) {
  console.log(options, hosts.map((host) => certificate.checkHost(host, options) ?? '-').join(' '));
}
console.log(['Me@host.TEST', 'me@host.test'].map((address) => certificate.checkEmail(address)));
for (const [host, options] of [['a\0b'], ['a', { subject: 'x' }], ['a', { wildcards: 1 }], ['a', null]]) {
  attempt(() => certificate.checkHost(host, options));
}
