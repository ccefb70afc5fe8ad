// The algorithms with one secret key: AES, ChaCha20, HMAC, and those that derive keys.
const { exportKey, subtle: native } = internalBinding('crypto');
const { invalidArgValue } = internalBinding('errors');
const { HASHES, NOTHING, demand, hash, jwkSuffix } = require('internal/crypto/subtle/parameters');
const { bytes, dictionary, domError, unsigned } = require('internal/crypto/subtle/idl');

const AES_BITS = [128, 192, 256];
const AES_BLOCK = 16;
const ARGON2_VERSION = 0x13;
const CHACHA_BITS = 256;
const GCM_TAG_BITS = [32, 64, 96, 104, 112, 120, 128];
const MOST_INFO_BYTES = 1024;
/** HKDF counts its blocks in one byte. */
const MOST_HKDF_BLOCKS = 255;

const toAead = dictionary('AeadParams', { 'additionalData?': bytes, iv: bytes, 'tagLength?': unsigned(8) });

/** @param {string} name @returns {ParameterSet} */
const aesLength = (name) => ({
  read: dictionary(name, { length: unsigned(16) }),
  check: ({ length = 0 }) => demand(AES_BITS.includes(length), 'AES key length must be 128, 192, or 256 bits'),
});

/** @param {string} mode @param {ParameterSet} [parameters] Key wrap has none, and only wraps. @returns {Scheme} */
const aes = (mode, parameters) => ({
  usages: { secret: parameters ? ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] : ['wrapKey', 'unwrapKey'] },
  parameters: {
    generateKey: aesLength('AesKeyGenParams'),
    importKey: NOTHING,
    keyLength: aesLength('AesDerivedKeyParams'),
    [parameters ? 'encrypt' : 'wrapKey']: parameters ?? NOTHING,
  },
  jwk: { kty: 'oct', use: 'enc', algs: ({ length }) => [`A${length}${mode}`] },
  keyLength: ({ length }) => length,
  describe({ name }, handle) {
    const length = 8 * exportKey(handle).length;
    if (!AES_BITS.includes(length)) throw domError('Data', 'Invalid key length');
    return { name, length };
  },
  encipher: (call, algorithm, key, encrypts, data) => native.encipher(call, key, algorithm, encrypts, data),
});

/** @type {Scheme} */
const CHACHA = {
  ...aes('', NOTHING),
  isRecent: true,
  parameters: {
    generateKey: NOTHING,
    importKey: NOTHING,
    keyLength: NOTHING,
    encrypt: {
      read: toAead,
      check({ iv, tagLength = 128 }) {
        demand(iv.byteLength === 12, 'algorithm.iv must contain exactly 12 bytes');
        demand(tagLength === 128, `${tagLength} is not a valid ChaCha20-Poly1305 tag length`);
      },
    },
  },
  jwk: { kty: 'oct', use: 'enc', algs: () => ['C20P'] },
  keyLength: () => CHACHA_BITS,
  describe({ name }, handle) {
    if (8 * exportKey(handle).length !== CHACHA_BITS) throw domError('Data', 'Invalid key length');
    return { name };
  },
};

/** @param {string} name @param {() => Error} whenEmpty @returns {ParameterSet} */
const hmacParameters = (name, whenEmpty) => ({
  read: dictionary(name, { hash, 'length?': unsigned(32) }),
  check({ length }) {
    if (length === 0) throw whenEmpty();
  },
});

/** @type {Scheme} */
const HMAC = {
  usages: { secret: ['sign', 'verify'] },
  parameters: {
    generateKey: hmacParameters('HmacKeyGenParams', () => domError('Operation', 'HmacKeyGenParams.length cannot be 0')),
    importKey: hmacParameters('HmacImportParams', () => domError('Data', 'HmacImportParams.length cannot be 0')),
    keyLength: hmacParameters('HmacImportParams', () => invalidArgValue('algorithm.length', 0, 'must not be zero')),
    sign: NOTHING,
  },
  jwk: {
    kty: 'oct',
    use: 'sig',
    algs: (algorithm) => (jwkSuffix(algorithm.hash) ? [`HS${jwkSuffix(algorithm.hash)}`] : []),
  },
  keyLength(algorithm) {
    const length = algorithm.length ?? HASHES[algorithm.hash.name].block;
    if (length === undefined) throw domError('NotSupported', 'Explicit algorithm length member is required');
    return length;
  },
  describe(algorithm, handle) {
    const held = exportKey(handle).length;
    const { name, length = 8 * held } = algorithm;
    if (held === 0) throw domError('Data', 'Zero-length key is not supported');
    if (Math.ceil(length / 8) !== held) throw domError('Data', 'Invalid key length');
    return { name, length, hash: algorithm.hash };
  },
};

/** @param {ParameterSet} parameters @param {(algorithm: Algorithm) => number} mostBits @returns {Scheme} */
const derivation = (parameters, mostBits) => ({
  usages: { secret: ['deriveKey', 'deriveBits'] },
  parameters: { importKey: NOTHING, keyLength: NOTHING, deriveBits: parameters },
  keyLength: () => undefined,
  describe: ({ name }) => ({ name }),
  checkBits(algorithm, bits) {
    demand(bits !== undefined, 'length cannot be null');
    demand(Number(bits) % 8 === 0, 'length must be a multiple of 8');
    demand(Number(bits) <= mostBits(algorithm), 'length exceeds the maximum derived bit length');
  },
  derive(call, algorithm, key, bits) {
    if (bits) native.derive(call, key, algorithm, bits / 8);
    else call.done(null, new ArrayBuffer(0));
  },
});

/** @type {ParameterSet} */
const ARGON2_PARAMETERS = {
  read: dictionary('Argon2Params', {
    'associatedData?': bytes,
    memory: unsigned(32),
    nonce: bytes,
    parallelism: unsigned(32),
    passes: unsigned(32),
    'secretValue?': bytes,
    'version?': unsigned(8),
  }),
  check({ nonce, parallelism, memory, passes, version = ARGON2_VERSION }) {
    demand(nonce.byteLength >= 8, 'nonce must be at least 8 bytes');
    demand(parallelism > 0 && parallelism < 2 ** 24, 'parallelism must be > 0 and <= 16777215');
    demand(memory >= 8 * parallelism, 'memory must be at least 8 times the degree of parallelism');
    demand(passes > 0, 'passes must be > 0');
    demand(version === ARGON2_VERSION, `${version} is not a valid Argon2 version`);
  },
};

const ANY_LENGTH = derivation(ARGON2_PARAMETERS, () => Infinity);

/** @type {Scheme} */
const ARGON2 = {
  ...ANY_LENGTH,
  isRecent: true,
  checkBits(algorithm, bits) {
    ANY_LENGTH.checkBits?.(algorithm, bits);
    demand(Number(bits) >= 32, 'length must be >= 32');
  },
  derive: (call, algorithm, key, bits) => native.argon2(call, key, algorithm, Number(bits) / 8),
};

/** @type {Record<string, Scheme>} */
module.exports = {
  Argon2d: ARGON2,
  Argon2i: ARGON2,
  Argon2id: ARGON2,
  'AES-CBC': aes('CBC', {
    read: dictionary('AesCbcParams', { iv: bytes }),
    check: ({ iv }) => demand(iv.byteLength === AES_BLOCK, 'algorithm.iv must contain exactly 16 bytes'),
  }),
  'AES-CTR': aes('CTR', {
    read: dictionary('AesCtrParams', { counter: bytes, length: unsigned(8) }),
    check({ counter, length = 0 }) {
      demand(counter.byteLength === AES_BLOCK, 'algorithm.counter must contain exactly 16 bytes');
      demand(length >= 1 && length <= 8 * AES_BLOCK, 'AES-CTR algorithm.length must be between 1 and 128');
    },
  }),
  'AES-GCM': aes('GCM', {
    read: toAead,
    check: ({ tagLength = 128 }) =>
      demand(GCM_TAG_BITS.includes(tagLength), `${tagLength} is not a valid AES-GCM tag length`),
  }),
  'AES-KW': aes('KW'),
  'ChaCha20-Poly1305': CHACHA,
  HMAC,
  HKDF: derivation(
    {
      read: dictionary('HkdfParams', { hash, info: bytes, salt: bytes }),
      check: ({ info }) => demand(info.byteLength <= MOST_INFO_BYTES, 'algorithm.info must be at most 1024 bytes'),
    },
    (algorithm) => MOST_HKDF_BLOCKS * HASHES[algorithm.hash.name].digest,
  ),
  PBKDF2: derivation(
    {
      read: dictionary('Pbkdf2Params', { hash, iterations: unsigned(32), salt: bytes }),
      check: ({ iterations }) => demand(iterations > 0, 'iterations cannot be zero'),
    },
    () => Infinity,
  ),
};
