// One end of a check of keys, signatures and ciphertexts, on any runtime.
//
//   crypto-peer.cjs make      prints a sample of everything as JSON
//   crypto-peer.cjs accept    reads such a sample from stdin, and prints for each item whether it holds here
const crypto = require('crypto');

const MESSAGE = Buffer.from('A message that is longer than two blocks of AES.');
const { RSA_PKCS1_PSS_PADDING: padding } = crypto.constants;
const P1363 = { dsaEncoding: 'ieee-p1363' };
const curve = (namedCurve, extra) => [
  'ec',
  { namedCurve, ...extra },
  ['sec1'],
  [['sha1'], ['sha256'], ['sha512', P1363]],
];

/** Type, options, containers besides the usual ones, and ways to sign. */
const PAIRS = [
  [
    'rsa',
    { modulusLength: 2048 },
    ['pkcs1'],
    [['md5'], ['sha256'], ['sha3-256'], ['sha384', { padding }], ['sha1', { padding, saltLength: 7 }]],
  ],
  ['rsa-pss', { modulusLength: 1024, hashAlgorithm: 'sha256', saltLength: 16 }, [], [['sha256']]],
  ['dsa', { modulusLength: 2048, divisorLength: 256 }, [], [['sha256'], ['sha1', P1363]]],
  ...['P-256', 'P-384', 'P-521', 'secp256k1'].map((name) => curve(name)),
  curve('P-256', { paramEncoding: 'explicit' }),
  ['ed25519', {}, [], [[null]]],
  ['x25519', {}, [], []],
];
const CIPHERS = [128, 192, 256].flatMap((bits) => ['cbc', 'ctr', 'gcm'].map((mode) => `aes-${bits}-${mode}`));
const PKCS8 = { type: 'pkcs8', format: 'der' };
const SPKI = { type: 'spki', format: 'der' };

function encodingsOf(type, containers, isPrivate) {
  const types = isPrivate ? ['pkcs8', ...containers] : ['spki', ...containers.filter((name) => name === 'pkcs1')];
  const plain = types.flatMap((name) => ['pem', 'der'].map((format) => ({ type: name, format })));
  const lockable = plain.filter((encoding) => isPrivate && (encoding.format === 'pem' || encoding.type === 'pkcs8'));
  const locked = lockable.flatMap((encoding) =>
    ['aes-256-cbc', 'des-ede3-cbc'].map((cipher) => ({ ...encoding, cipher, passphrase: 'open' })),
  );
  return [...plain, ...locked, ...(['rsa-pss', 'dsa'].includes(type) ? [] : [{ format: 'jwk' }])];
}

function* samplePair([type, options, containers, schemes]) {
  const { publicKey, privateKey } = crypto.generateKeyPairSync(type, options);
  const keys = {
    name: [type, ...Object.values(options)].join(' '),
    spki: publicKey.export(SPKI),
    pkcs8: privateKey.export(PKCS8),
  };
  for (const key of [publicKey, privateKey]) {
    for (const encoding of encodingsOf(type, containers, key === privateKey)) {
      if (encoding.format === 'jwk' && options.paramEncoding) continue;
      yield { ...keys, kind: `${key.type} key`, how: encoding, data: key.export(encoding) };
    }
  }
  for (const [hash, how] of schemes)
    yield {
      ...keys,
      kind: 'signature',
      how: { hash, ...how },
      data: crypto.sign(hash, MESSAGE, { key: privateKey, ...how }),
    };
  if (type === 'rsa') {
    for (const how of [{}, { oaepHash: 'sha256', oaepLabel: Buffer.from('label') }]) {
      yield { ...keys, kind: 'encryption', how, data: crypto.publicEncrypt({ key: publicKey, ...how }, MESSAGE) };
    }
    yield { ...keys, kind: 'private encryption', how: {}, data: crypto.privateEncrypt(privateKey, MESSAGE) };
  }
  if (type === 'ec' || type === 'x25519') {
    const other = crypto.generateKeyPairSync(type, options);
    const secret = crypto.diffieHellman({ privateKey: other.privateKey, publicKey });
    yield { ...keys, kind: 'agreement', how: {}, peer: other.publicKey.export(SPKI), data: secret };
  }
}

function sampleCipher(name) {
  const { keyLength, ivLength, mode } = crypto.getCipherInfo(name);
  const [key, iv] = [crypto.randomBytes(keyLength), crypto.randomBytes(ivLength)];
  const cipher = crypto.createCipheriv(name, key, iv);
  const data = Buffer.concat([cipher.update(MESSAGE), cipher.final()]);
  return { name, kind: 'ciphertext', how: {}, key, iv, data, tag: mode === 'gcm' ? cipher.getAuthTag() : undefined };
}

/** A key must be the one meant, and written again without encryption must give the same bytes. */
function sameKey(read, original, { how, data }) {
  const key = read({ key: data, ...how });
  return key.equals(original) && (how.cipher !== undefined || JSON.stringify(key.export(how)) === JSON.stringify(data));
}

const publicOf = ({ spki }) => crypto.createPublicKey({ key: spki, ...SPKI });
const privateOf = ({ pkcs8 }) => crypto.createPrivateKey({ key: pkcs8, ...PKCS8 });

const CHECKS = {
  'public key': (item) => sameKey(crypto.createPublicKey, publicOf(item), item),
  'private key': (item) => sameKey(crypto.createPrivateKey, privateOf(item), item),
  signature(item) {
    const verifies = (message) =>
      crypto.verify(item.how.hash, message, { key: publicOf(item), ...item.how }, item.data);
    return verifies(MESSAGE) && !verifies(MESSAGE.subarray(1));
  },
  encryption: (item) => crypto.privateDecrypt({ key: privateOf(item), ...item.how }, item.data).equals(MESSAGE),
  'private encryption': (item) => crypto.publicDecrypt(publicOf(item), item.data).equals(MESSAGE),
  agreement: (item) =>
    crypto.diffieHellman({ privateKey: privateOf(item), publicKey: publicOf({ spki: item.peer }) }).equals(item.data),
  ciphertext({ name, key, iv, data, tag }) {
    const decipher = crypto.createDecipheriv(name, key, iv);
    if (tag) decipher.setAuthTag(tag);
    return Buffer.concat([decipher.update(data), decipher.final()]).equals(MESSAGE);
  },
};

function accept(item) {
  const label = [item.name, item.kind, ...Object.values(item.how)].join(' ');
  try {
    return [label, CHECKS[item.kind](item)];
  } catch (error) {
    return [label, false, error.message];
  }
}

if (process.argv[2] === 'make') {
  console.log(JSON.stringify([...PAIRS.flatMap((pair) => [...samplePair(pair)]), ...CIPHERS.map(sampleCipher)]));
} else {
  const revive = (_, value) => (value?.type === 'Buffer' ? Buffer.from(value.data) : value);
  require('stream/consumers')
    .text(process.stdin)
    .then((text) => console.log(JSON.stringify(JSON.parse(text, revive).map(accept))));
}
