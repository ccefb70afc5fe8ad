// The algorithms with a public and a private key: RSA, and those on elliptic curves.
const { keyAlgorithm, keyDetails, subtle: native } = internalBinding('crypto');
const { bigInteger, bytes, dictionary, domError, key, text, unsigned } = require('internal/crypto/subtle/idl');
const { slotsOf } = require('internal/crypto/subtle/key');
const { NOTHING, demand, hash, jwkSuffix } = require('internal/crypto/subtle/parameters');

const LEAST_RSA_BITS = 512;
/** @type {Record<string, { openssl: string, alg: string }>} */
const CURVES = {
  'P-256': { openssl: 'prime256v1', alg: 'ES256' },
  'P-384': { openssl: 'secp384r1', alg: 'ES384' },
  'P-521': { openssl: 'secp521r1', alg: 'ES512' },
};

/** @type {Scheme['usages']} */
const SIGNING = { public: ['verify'], private: ['sign'] };
/** @type {Scheme['usages']} */
const ENCRYPTING = { public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] };
/** @type {Scheme['usages']} */
const AGREEING = { public: [], private: ['deriveKey', 'deriveBits'] };

/** @param {KeyHandle} handle @param {string} type */
function checkType(handle, type) {
  if (keyAlgorithm(handle) !== type) throw domError('Data', 'Invalid key type');
}

/** @param {Uint8Array} digits */
const toNumber = (digits) => digits.reduce((number, digit) => number * 256 + digit, 0);

/** @param {bigint} number @returns {number[]} */
const toDigits = (number) => (number > 0n ? [...toDigits(number >> 8n), Number(number & 255n)] : []);

/** @type {ParameterSet} */
const RSA_GENERATION = {
  read: dictionary('RsaHashedKeyGenParams', { modulusLength: unsigned(32), publicExponent: bigInteger, hash }),
  check({ modulusLength, publicExponent }) {
    const exponent = toNumber(publicExponent);
    demand(modulusLength >= LEAST_RSA_BITS, 'algorithm.modulusLength must be at least 512');
    demand(exponent < 2 ** 32, 'algorithm.publicExponent must fit in an unsigned 32-bit integer');
    demand(exponent >= 3, 'algorithm.publicExponent must be at least 3');
    demand(exponent % 2 === 1, 'algorithm.publicExponent must be odd');
  },
};

/**
 * @param {Scheme['usages']} usages @param {Scheme['parameters']} parameters
 * @param {(suffix: string) => string} alg @returns {Scheme}
 */
const rsa = (usages, parameters, alg) => ({
  usages,
  parameters: {
    generateKey: RSA_GENERATION,
    importKey: { read: dictionary('RsaHashedImportParams', { hash }) },
    ...parameters,
  },
  jwk: {
    kty: 'RSA',
    use: usages === SIGNING ? 'sig' : 'enc',
    algs: (algorithm) => [jwkSuffix(algorithm.hash)].flatMap((suffix) => (suffix ? alg(suffix) : [])),
  },
  recipe: ({ modulusLength, publicExponent }) => ({
    type: 'rsa',
    modulusLength,
    publicExponent: toNumber(publicExponent),
  }),
  describe(algorithm, handle) {
    checkType(handle, 'rsa');
    const { modulusLength, publicExponent = 0 } = keyDetails(handle);
    const digits = new Uint8Array(toDigits(BigInt(publicExponent)));
    return { name: algorithm.name, modulusLength, publicExponent: digits, hash: algorithm.hash };
  },
  encipher: (call, { label }, used, encrypts, data) =>
    native.oaep(call, used, slotsOf(used).algorithm.hash, label, data),
});

/** @param {string} name @returns {ParameterSet} */
const curveParameters = (name) => ({
  read: dictionary(name, { namedCurve: text }),
  check({ namedCurve }) {
    if (!Object.hasOwn(CURVES, namedCurve)) throw domError('NotSupported', 'Unrecognized namedCurve');
  },
});

/** @type {ParameterSet} */
const AGREEMENT = {
  read: dictionary('EcdhKeyDeriveParams', { public: key }),
  check(algorithm) {
    const peer = slotsOf(algorithm.public);
    if (peer.type !== 'public') throw domError('InvalidAccess', 'algorithm.public must be a public key');
    if (peer.algorithm.name !== algorithm.name) throw domError('InvalidAccess', 'key algorithm mismatch');
  },
};

/** @param {SubtleCall} call @param {Algorithm} algorithm @param {CryptoKey} own */
function derive(call, algorithm, own) {
  if (slotsOf(own).algorithm.namedCurve !== slotsOf(algorithm.public).algorithm.namedCurve) {
    throw domError('InvalidAccess', 'Named curve mismatch');
  }
  native.agree(call, own, algorithm.public);
}

/** @param {Scheme['usages']} usages @param {Scheme['parameters']} parameters @returns {Scheme} */
const weierstrass = (usages, parameters) => ({
  usages,
  parameters: {
    generateKey: curveParameters('EcKeyGenParams'),
    importKey: curveParameters('EcKeyImportParams'),
    ...parameters,
  },
  jwk: {
    kty: 'EC',
    use: usages === SIGNING ? 'sig' : 'enc',
    algs: ({ namedCurve = '' }) => (usages === SIGNING ? [CURVES[namedCurve].alg] : []),
    omitsAlg: true,
  },
  curve: ({ namedCurve }) => namedCurve,
  recipe: ({ namedCurve }) => ({ type: 'ec', namedCurve }),
  describe({ name, namedCurve }, handle) {
    checkType(handle, 'ec');
    if (keyDetails(handle).namedCurve !== CURVES[namedCurve].openssl) throw domError('Data', 'Named curve mismatch');
    return { name, namedCurve };
  },
  derive,
});

/** @param {Scheme['usages']} usages @param {Scheme['parameters']} parameters @returns {Scheme} */
const octetCurve = (usages, parameters) => ({
  usages,
  parameters: { generateKey: NOTHING, importKey: NOTHING, ...parameters },
  jwk: {
    kty: 'OKP',
    use: usages === SIGNING ? 'sig' : 'enc',
    algs: ({ name }) => (usages === SIGNING ? [name, 'EdDSA'] : []),
  },
  curve: ({ name }) => name,
  recipe: ({ name }) => ({ type: name.toLowerCase() }),
  describe({ name }, handle) {
    checkType(handle, name.toLowerCase());
    return { name };
  },
  derive,
});

const OAEP = { read: dictionary('RsaOaepParams', { 'label?': bytes }) };
/** @type {ParameterSet} */
const ED448 = {
  read: dictionary('ContextParams', { 'context?': bytes }),
  check({ context }) {
    if (context?.byteLength) throw domError('NotSupported', 'Ed448 with a context is not implemented in minode');
  },
};
const PSS = { read: dictionary('RsaPssParams', { saltLength: unsigned(32) }) };

/** @type {Record<string, Scheme>} */
module.exports = {
  'RSASSA-PKCS1-v1_5': rsa(SIGNING, { sign: NOTHING }, (suffix) => `RS${suffix}`),
  'RSA-PSS': rsa(SIGNING, { sign: PSS }, (suffix) => `PS${suffix}`),
  'RSA-OAEP': rsa(ENCRYPTING, { encrypt: OAEP }, (suffix) => (suffix === '1' ? 'RSA-OAEP' : `RSA-OAEP-${suffix}`)),
  ECDSA: weierstrass(SIGNING, { sign: { read: dictionary('EcdsaParams', { hash }) } }),
  ECDH: weierstrass(AGREEING, { deriveBits: AGREEMENT }),
  Ed25519: octetCurve(SIGNING, { sign: NOTHING }),
  Ed448: octetCurve(SIGNING, { sign: ED448 }),
  X448: octetCurve(AGREEING, { deriveBits: AGREEMENT }),
  X25519: octetCurve(AGREEING, { deriveBits: AGREEMENT }),
};
