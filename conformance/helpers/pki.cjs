// Builds certificates and revocation lists field by field, so that a test can also make the ones that no tool would.
const crypto = require('crypto');

function der(tag, ...parts) {
  const body = Buffer.concat(
    parts
      .flat(Infinity)
      .filter(Boolean)
      .map((part) => Buffer.from(part, 'latin1')),
  );
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const hex = (text) => Buffer.from(text, 'hex');
const sequence = (...parts) => der(0x30, parts);
const integer = (value) => der(2, Buffer.of(value & 255));
const field = (number, ...parts) => der(0xa0 + number, parts);
const TRUE = hex('0101ff');

function oid(text) {
  const [first, second, ...arcs] = text.split('.').map(Number);
  const base128 = (arc, more = 0) => [...(arc > 127 ? base128(arc >> 7, 128) : []), (arc & 127) | more];
  return der(6, Buffer.from([first * 40 + second, ...arcs].flatMap((arc) => base128(arc))));
}

/** A bit string with the given bits of its first byte set. */
function bits(...set) {
  return der(
    3,
    Buffer.of(
      7 - Math.max(0, ...set),
      set.reduce((byte, bit) => byte | (128 >> bit), 0),
    ),
  );
}

const ATTRIBUTES = { CN: '2.5.4.3', O: '2.5.4.10', email: '1.2.840.113549.1.9.1' };

/** `{ O: 'x', CN: 'y' }`, where a value is text or a DER string. */
function name(attributes) {
  const value = (text) => (typeof text === 'string' ? der(12, Buffer.from(text)) : text);
  return sequence(
    Object.entries(attributes).map(([type, text]) => der(0x31, sequence(oid(ATTRIBUTES[type]), value(text)))),
  );
}

const general = {
  other: (type, text) => field(0, oid(type), field(0, der(12, text))),
  email: (text) => der(0x81, text),
  dns: (text) => der(0x82, text),
  directory: (attributes) => field(4, name(attributes)),
  uri: (text) => der(0x86, text),
  ip: (...bytes) => der(0x87, Buffer.from(bytes)),
};

const USES = {
  server: '1.3.6.1.5.5.7.3.1',
  client: '1.3.6.1.5.5.7.3.2',
  mail: '1.3.6.1.5.5.7.3.4',
  any: '2.5.29.37.0',
};
const KEY_USES = ['sign', 'commit', 'encipher', 'data', 'agree', 'certificates', 'lists'];
const EXTENSIONS = {
  keyId: '2.5.29.14',
  keyUsage: '2.5.29.15',
  altNames: '2.5.29.17',
  basic: '2.5.29.19',
  number: '2.5.29.20',
  reason: '2.5.29.21',
  delta: '2.5.29.27',
  scope: '2.5.29.28',
  constraints: '2.5.29.30',
  points: '2.5.29.31',
  policies: '2.5.29.32',
  issuerId: '2.5.29.35',
  policyLimits: '2.5.29.36',
  uses: '2.5.29.37',
  netscape: '2.16.840.1.113730.1.1',
  access: '1.3.6.1.5.5.7.1.1',
  addresses: '1.3.6.1.5.5.7.1.7',
  proxy: '1.3.6.1.5.5.7.1.14',
  unknown: '1.2.3.4',
};

/** `{ basic: der }`. A name that ends in `!` is critical, and one that ends in `+` is a repetition. */
function extensions(values) {
  const present = Object.entries(values).filter(([, value]) => value);
  const one = ([key, value]) =>
    sequence(oid(EXTENSIONS[key.replace(/\W/, '')]), key.endsWith('!') && TRUE, der(4, value));
  return present.length > 0 && sequence(present.map(one));
}

const DIGESTS = {
  md5: { rsa: '1.2.840.113549.1.1.4' },
  sha1: { rsa: '1.2.840.113549.1.1.5', ec: '1.2.840.10045.4.1' },
  sha224: { rsa: '1.2.840.113549.1.1.14', ec: '1.2.840.10045.4.3.1' },
  sha256: { rsa: '1.2.840.113549.1.1.11', ec: '1.2.840.10045.4.3.2', alone: '2.16.840.1.101.3.4.2.1' },
  sha384: { rsa: '1.2.840.113549.1.1.12', ec: '1.2.840.10045.4.3.3', alone: '2.16.840.1.101.3.4.2.2' },
  sha512: { rsa: '1.2.840.113549.1.1.13', ec: '1.2.840.10045.4.3.4', alone: '2.16.840.1.101.3.4.2.3' },
};

/** Signs what `body` makes of the algorithm's identifier. `salt` asks for PSS, and `statedSalt` lies about it. */
function signed(body, key, { digest = 'sha256', salt, statedSalt = salt, outerAlgorithm }) {
  const type = key.asymmetricKeyType;
  let algorithm = sequence(
    oid(type === 'ed25519' ? '1.3.101.112' : DIGESTS[digest][type]),
    type === 'rsa' && hex('0500'),
  );
  if (salt !== undefined) {
    const hash = sequence(oid(DIGESTS[digest].alone), hex('0500'));
    const mask = sequence(oid('1.2.840.113549.1.1.8'), hash);
    algorithm = sequence(
      oid('1.2.840.113549.1.1.10'),
      sequence(field(0, hash), field(1, mask), field(2, integer(statedSalt))),
    );
  }
  const padding = salt === undefined ? {} : { padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength: salt };
  const data = body(algorithm);
  const signature = crypto.sign(type === 'ed25519' ? null : digest, data, { key, ...padding });
  return sequence(data, outerAlgorithm ?? algorithm, der(3, Buffer.of(0), signature));
}

const time = (when) => (typeof when === 'number' ? der(24, `${when}0101000000Z`) : when);
const armour = (label, bytes) =>
  `-----BEGIN ${label}-----\n${bytes.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;
const newKey = (type = 'ed25519', options = {}) => crypto.generateKeyPairSync(type, options).privateKey;

let serials = 0;

/** A certificate from `issuer`, or a self-signed one. Years stand for their first moment. */
function issue(issuer, options) {
  const { subject, key = newKey(), version = 3, from = 2020, until = 2120, serial = 1 + (serials++ % 127) } = options;
  const { spki = crypto.createPublicKey(key).export({ type: 'spki', format: 'der' }) } = options;
  const list = extensions(options.extensions ?? {});
  const body = (algorithm) =>
    sequence(
      version > 1 && field(0, integer(version - 1)),
      [integer(serial), algorithm, name(options.issuerName ?? issuer?.subject ?? subject)],
      [sequence(time(from), time(until)), name(subject), spki, list && field(3, list)],
    );
  const raw = signed(body, options.signer ?? issuer?.key ?? key, options);
  return { subject, key, serial, raw, pem: armour('CERTIFICATE', raw) };
}

/** A revocation list as PEM. `revoked` holds certificates, and `entry` the extensions of each. */
function revocationList(issuer, options = {}) {
  const { revoked = [], entry = {}, from = 2021, until = 2120, version = 2 } = options;
  const list = version > 1 && extensions({ number: integer(1), ...options.extensions });
  const entries = revoked.map(({ serial }) => sequence(integer(serial), time(2020), extensions(entry)));
  const body = (algorithm) =>
    sequence(
      [version > 1 && integer(1), algorithm, name(issuer.subject), time(from), until && time(until)],
      [entries.length > 0 && sequence(entries), list && field(0, list)],
    );
  return armour('X509 CRL', signed(body, options.signer ?? issuer.key, options));
}

const uses = (...names) => sequence(names.map((use) => oid(USES[use] ?? use)));

/** A certificate with OpenSSL's settings after it. */
function withTrust({ raw }, { trusted, rejected }) {
  const settings = sequence(
    trusted && uses(...trusted),
    rejected &&
      field(
        0,
        rejected.map((use) => oid(USES[use])),
      ),
  );
  return { pem: armour('TRUSTED CERTIFICATE', Buffer.concat([raw, settings])) };
}

const keyUsage = (...names) => bits(...names.map((use) => KEY_USES.indexOf(use)));
const authority = (pathLength) => sequence(TRUE, pathLength !== undefined && integer(pathLength));

/** Name constraints from lists of general names. */
function constraints({ permitted, excluded }) {
  const subtrees = (names) => names.map((base) => sequence(base));
  return sequence(permitted && field(0, subtrees(permitted)), excluded && field(1, subtrees(excluded)));
}

const asn1 = { TRUE, bits, der, field, hex, integer, oid, sequence };
module.exports = { ...asn1, authority, constraints, general, issue, keyUsage, newKey, revocationList, uses, withTrust };
