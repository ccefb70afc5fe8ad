// Which code makes or checks a signature depends on the key, the hash, the padding and the length of the input. All of it
// has to agree. The keys were made for this case, each with a signature of 'message' by Node.
const crypto = require('crypto');
const { p256, ...rsaKeys } = require('./helpers/signing-keys.json');

const message = Buffer.from('message');
const long = Buffer.alloc(100_000, 'long');
const pss = (key, saltLength) => ({ key, padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength });
const fingerprint = (bytes) => crypto.hash('sha1', bytes).slice(0, 12);
const inPieces = (collector, data) => collector.update(data.subarray(0, 3)).update(data.subarray(3));

/** Signs in both ways, and checks each signature in both ways, against the data and against a forgery. */
function crossCheck(hash, data, key) {
  const signatures = [crypto.sign(hash, data, key), inPieces(crypto.createSign(hash), data).sign(key)];
  const verdicts = (text) =>
    signatures.flatMap((signature) => [
      crypto.verify(hash, text, key, signature),
      inPieces(crypto.createVerify(hash), text).verify(key, signature),
    ]);
  return { signatures, isSound: verdicts(data).every(Boolean) && !verdicts(data.subarray(1)).some(Boolean) };
}

for (const [name, recorded] of Object.entries(rsaKeys)) {
  const key = crypto.createPrivateKey(recorded.key);
  for (const hash of ['sha1', 'sha256', 'sha384', 'sha512']) {
    for (const data of [message, long]) {
      const { signatures, isSound } = crossCheck(hash, data, key);
      const salted = [-1, 20].map((saltLength) => crossCheck(hash, data, pss(key, saltLength)).isSound);
      console.log(name, hash, data.length, ...signatures.map(fingerprint), isSound, ...salted);
    }
  }
  const salted = Buffer.from(recorded.signature, 'base64');
  const accepts = (options, signature) => crypto.verify('sha256', message, options, signature);
  console.log('salts', ...[32, -1, undefined, 31].map((length) => accepts(pss(key, length), salted)));
  const plain = crypto.sign('sha256', message, key);
  const malformed = [salted, plain.subarray(1), Buffer.concat([Buffer.alloc(1), plain]), Buffer.alloc(0)];
  const extreme = [0, 0xff].map((byte) => Buffer.alloc(plain.length, byte));
  console.log('malformed', ...[...malformed, ...extreme].map((signature) => accepts(key, signature)));
}

for (const dsaEncoding of ['der', 'ieee-p1363']) {
  const key = { key: p256.key, dsaEncoding };
  for (const hash of ['sha256', 'sha384']) {
    console.log('P-256', dsaEncoding, hash, ...[message, long].map((data) => crossCheck(hash, data, key).isSound));
  }
}

const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;
const pair = Buffer.from(p256.signature, 'base64').toString('hex');
const [r, s] = [pair.slice(0, 64), pair.slice(64)].map((hex) => BigInt(`0x${hex}`));
for (const [name, numbers] of Object.entries({
  recorded: [r, s],
  mirrored: [r, ORDER - s],
  swapped: [s, r],
  zero: [0n, 0n],
  order: [ORDER, ORDER],
})) {
  const signature = Buffer.from(numbers.map((number) => number.toString(16).padStart(64, '0')).join(''), 'hex');
  console.log(name, crypto.verify('sha256', message, { key: p256.key, dsaEncoding: 'ieee-p1363' }, signature));
}
