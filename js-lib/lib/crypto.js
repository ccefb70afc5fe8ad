const binding = internalBinding('crypto');

const crypto = {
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
lazy.functions(crypto, 'internal/crypto/random_int', ['randomInt']);
lazy.values(crypto, 'internal/crypto/constants', ['constants']);
lazy.values(crypto, 'internal/crypto/webcrypto', ['webcrypto', 'subtle', 'getRandomValues']);
lazy.values(crypto, 'internal/tls/x509', ['X509Certificate']);

module.exports = crypto;
