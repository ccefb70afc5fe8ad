// What `crypto.subtle` does once its arguments are converted. Each operation makes at most one trip to the pool, which
// the trace shows under `method`.
const { publicHalf, secretKey, subtle: native } = internalBinding('crypto');
const { checkUsages, checkUse, schemeOf, usagesFor } = require('internal/crypto/subtle/algorithms');
const { exportKey, importKey, toJwk, trimmed } = require('internal/crypto/subtle/formats');
const { domError } = require('internal/crypto/subtle/idl');
const { createKey, slotsOf } = require('internal/crypto/subtle/key');

/** @typedef {import('./formats').Format} Format */
/** @typedef {[algorithm: Algorithm, extractable: boolean, usages: KeyUsage[]]} Wanted A key that is to be made. */

/**
 * Starts a job, and settles with what `finish` makes of its result.
 * @template Result, Answer
 * @param {string} method @param {(call: SubtleCall<Result>) => void} start @param {(result: Result) => Answer} finish
 * @returns {Promise<Answer>}
 */
function onPool(method, start, finish) {
  return new Promise((resolve, reject) => {
    /** @type {PoolCallback<Result>} */
    const done = (cause, result) => {
      if (cause?.code === 'ERR_NOT_IMPLEMENTED') return reject(domError('NotSupported', cause.message));
      if (cause) return reject(domError('Operation', 'The operation failed for an operation-specific reason', cause));
      try {
        resolve(finish(result));
      } catch (error) {
        reject(error);
      }
    };
    start({ method, done });
  });
}

/** @template T @param {T} result */
const asItIs = (result) => result;

/** @param {Named} hash @param {BufferSource} data */
const digest = (hash, data) => onPool('digest', (call) => native.digest(call, hash, data), asItIs);

/** @param {Algorithm} algorithm @param {CryptoKey} key @param {BufferSource} data @param {BufferSource} [signature] */
function signOrVerify(algorithm, key, data, signature) {
  const method = signature ? 'verify' : 'sign';
  checkUse(key, algorithm, method);
  const signing = { key, hash: slotsOf(key).algorithm.hash ?? algorithm.hash, saltLength: algorithm.saltLength };
  return onPool(
    method,
    (call) => (signature ? native.verify(call, signing, data, signature) : native.sign(call, signing, data)),
    asItIs,
  );
}

/**
 * @template Answer
 * @param {KeyUsage} method @param {Algorithm} algorithm @param {CryptoKey} key
 * @param {() => BufferSource} getData Called once the key has been found fit.
 * @param {(output: ArrayBuffer) => Answer} finish
 */
function runCipher(method, algorithm, key, getData, finish) {
  checkUse(key, algorithm, method);
  const encrypts = method === 'encrypt' || method === 'wrapKey';
  return onPool(method, (call) => schemeOf(algorithm).encipher?.(call, algorithm, key, encrypts, getData()), finish);
}

/**
 * @param {'encrypt' | 'decrypt'} method @param {Algorithm} algorithm @param {CryptoKey} key @param {BufferSource} data
 */
const encipher = (method, algorithm, key, data) => runCipher(method, algorithm, key, () => data, asItIs);

/** @param {Format} format @param {CryptoKey} key @param {CryptoKey} wrappingKey @param {Algorithm} algorithm */
function wrapKey(format, key, wrappingKey, algorithm) {
  const serialize = () => {
    const exported = exportKey(format, key);
    if (exported instanceof ArrayBuffer) return exported;
    const json = JSON.stringify({ __proto__: null, ...exported });
    // Key wrap takes whole blocks of eight bytes.
    return Buffer.from(algorithm.name === 'AES-KW' ? json.padEnd(8 * Math.ceil(json.length / 8)) : json);
  };
  return runCipher('wrapKey', algorithm, wrappingKey, serialize, asItIs);
}

/** @param {ArrayBuffer} json */
function parseJwk(json) {
  try {
    return toJwk(JSON.parse(Buffer.from(json).toString()), 'Wrapped key: JSON');
  } catch (cause) {
    throw domError('Data', 'Invalid wrapped JWK key', cause);
  }
}

/**
 * @param {Format} format @param {BufferSource} data @param {CryptoKey} key @param {Algorithm} algorithm
 * @param {Wanted} wanted
 */
function unwrapKey(format, data, key, algorithm, wanted) {
  const finish = (/** @type {ArrayBuffer} */ bytes) =>
    importKey(format, format === 'jwk' ? parseJwk(bytes) : bytes, ...wanted);
  return runCipher('unwrapKey', algorithm, key, () => data, finish);
}

/** The first `bits` of a secret, or all of it. @param {ArrayBuffer} secret @param {number | undefined} bits */
function truncate(secret, bits) {
  if (bits === undefined || bits === 8 * secret.byteLength) return secret;
  if (bits > 8 * secret.byteLength) throw domError('Operation', 'derived bit length is too small');
  const kept = secret.slice(0, Math.ceil(bits / 8));
  trimmed(new Uint8Array(kept), bits);
  return kept;
}

/**
 * Gives bits, or the `wanted` key.
 * @param {Algorithm} algorithm @param {CryptoKey} key @param {number} [bits] @param {Wanted} [wanted]
 */
function derive(algorithm, key, bits, wanted) {
  const method = wanted ? 'deriveKey' : 'deriveBits';
  const scheme = schemeOf(algorithm);
  checkUse(key, algorithm, method);
  scheme.checkBits?.(algorithm, bits);
  return onPool(
    method,
    (call) => scheme.derive?.(call, algorithm, key, bits),
    (/** @type {ArrayBuffer} */ secret) =>
      wanted ? importKey('raw-secret', truncate(secret, bits), ...wanted) : truncate(secret, bits),
  );
}

/** @param {Wanted} wanted @returns {Promise<CryptoKey | { publicKey: CryptoKey, privateKey: CryptoKey }>} */
function generateKey([algorithm, extractable, usages]) {
  const scheme = schemeOf(algorithm);
  const recipe = scheme.recipe?.(algorithm);
  checkUsages(algorithm, usages, ['secret', 'public', 'private']);
  if (usagesFor(algorithm, usages, recipe ? 'private' : 'secret').length === 0) {
    throw domError('Syntax', 'Usages cannot be empty when creating a key.');
  }
  /** @param {KeyHandle} handle @param {KeyType} type */
  const toKey = (handle, type) =>
    createKey(
      handle,
      scheme.describe(algorithm, handle),
      extractable || type === 'public',
      usagesFor(algorithm, usages, type),
    );
  if (recipe) {
    const toPair = (/** @type {KeyHandle[]} */ pair) => ({
      publicKey: toKey(pair[0], 'public'),
      privateKey: toKey(pair[1], 'private'),
    });
    return onPool('generateKey', (call) => native.generatePair(call, recipe), toPair);
  }
  const bits = scheme.keyLength?.(algorithm) ?? 0;
  const toSecret = (/** @type {ArrayBuffer} */ bytes) =>
    toKey(secretKey(trimmed(new Uint8Array(bytes), bits)), 'secret');
  return onPool('generateKey', (call) => native.random(call, Math.ceil(bits / 8)), toSecret);
}

/** @param {CryptoKey} key @param {KeyUsage[]} usages */
function getPublicKey(key, usages) {
  const { type, algorithm } = slotsOf(key);
  if (type !== 'private')
    throw domError(type === 'secret' ? 'NotSupported' : 'InvalidAccess', 'key must be a private key');
  checkUsages(algorithm, usages, ['public']);
  return createKey(publicHalf(key), algorithm, true, usagesFor(algorithm, usages, 'public'));
}

module.exports = { derive, digest, encipher, generateKey, getPublicKey, signOrVerify, unwrapKey, wrapKey };
