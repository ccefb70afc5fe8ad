const binding = internalBinding('crypto');

const crypto = {
  argon2: binding.argon2,
  argon2Sync: binding.argon2Sync,
  getCiphers: binding.getCiphers,
  getCurves: binding.getCurves,
  getFips: () => 0,
  getHashes: binding.getHashes,
  hash: binding.hash,
  hkdf: binding.hkdf,
  hkdfSync: binding.hkdfSync,
  pbkdf2: binding.pbkdf2,
  pbkdf2Sync: binding.pbkdf2Sync,
  randomBytes: binding.randomBytes,
  randomFill: binding.randomFill,
  randomFillSync: binding.randomFillSync,
  randomUUID: binding.randomUUID,
  scrypt: binding.scrypt,
  scryptSync: binding.scryptSync,
  timingSafeEqual: binding.timingSafeEqual,
};

lazy.functions(crypto, 'internal/crypto/hash', ['createHash', 'createHmac']);
lazy.values(crypto, 'internal/crypto/deprecated', ['Hash', 'Hmac']);
lazy.functions(crypto, 'internal/crypto/cipher', ['createCipheriv', 'createDecipheriv', 'getCipherInfo']);
lazy.values(crypto, 'internal/crypto/cipher', ['Cipheriv', 'Decipheriv']);
lazy.functions(crypto, 'internal/crypto/keys', ['createPrivateKey', 'createPublicKey', 'createSecretKey']);
lazy.values(crypto, 'internal/crypto/keys', ['KeyObject']);
lazy.functions(crypto, 'internal/crypto/generate', ['generateKey', 'generateKeySync', 'generateKeyPairSync']);
lazy.values(crypto, 'internal/crypto/generate', ['generateKeyPair']);
lazy.functions(crypto, 'internal/crypto/sign', ['createSign', 'createVerify', 'sign', 'verify']);
lazy.values(crypto, 'internal/crypto/sign', ['Sign', 'Verify']);
lazy.functions(crypto, 'internal/crypto/rsa', ['privateDecrypt', 'privateEncrypt', 'publicDecrypt', 'publicEncrypt']);
lazy.functions(crypto, 'internal/crypto/agreement', ['createECDH', 'diffieHellman']);
lazy.values(crypto, 'internal/crypto/agreement', ['ECDH']);
lazy.functions(crypto, 'internal/crypto/finite_field', [
  'createDiffieHellman',
  'createDiffieHellmanGroup',
  'getDiffieHellman',
]);
lazy.values(crypto, 'internal/crypto/finite_field', ['DiffieHellman', 'DiffieHellmanGroup']);
lazy.functions(crypto, 'internal/crypto/small', ['randomUUIDv7', 'secureHeapUsed', 'setFips']);
lazy.functions(crypto, 'internal/crypto/prime', ['checkPrime', 'checkPrimeSync', 'generatePrime', 'generatePrimeSync']);
lazy.functions(crypto, 'internal/crypto/random_int', ['randomInt']);
lazy.values(crypto, 'internal/crypto/constants', ['constants']);
lazy.values(crypto, 'internal/crypto/webcrypto', ['webcrypto', 'getRandomValues']);
lazy.values(crypto, 'internal/crypto/subtle/methods', ['subtle']);
lazy.values(crypto, 'internal/tls/x509', ['X509Certificate']);

for (const oldName of ['prng', 'pseudoRandomBytes', 'rng']) {
  Object.defineProperty(crypto, oldName, { value: binding.randomBytes, writable: true, configurable: true });
}

Object.defineProperty(crypto, 'fips', { get: crypto.getFips, set: Reflect.get(crypto, 'setFips') });

module.exports = crypto;
