const binding = internalBinding('crypto');
const { error, invalidArgValue, typeError } = internalBinding('errors');
const { checkFunction, checkString } = internalBinding('validate');
const { decoded, encoded } = require('internal/crypto/encoding');
const { toHandle } = require('internal/crypto/keys');
const { extendStream, withOptions } = require('internal/crypto/streamable');

/**
 * The key and its signature options, in the order that the binding takes them.
 * @param {any} key
 * @param {boolean} isSigning
 * @returns {[handle: object, padding: number | undefined, saltLength: number | undefined, isP1363: boolean]}
 */
function keyArguments(key, isSigning) {
  if (isSigning && !key) throw error('ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
  const handle = toHandle(key, isSigning);
  const { padding, saltLength, dsaEncoding = 'der' } = key;
  if (padding !== undefined && padding !== padding >> 0) throw invalidArgValue('options.padding', padding);
  if (saltLength !== undefined && saltLength !== saltLength >> 0)
    throw invalidArgValue('options.saltLength', saltLength);
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') throw invalidArgValue('options.dsaEncoding', dsaEncoding);
  return [handle, padding, saltLength, dsaEncoding !== 'der'];
}

/**
 * @param {unknown} algorithm
 * @param {unknown} callback
 */
function checkOneShot(algorithm, callback) {
  if (algorithm != null) checkString(algorithm, 'algorithm');
  if (callback !== undefined) checkFunction(callback, 'callback');
}

/** @type {(algorithm: string | null, data: unknown, key: unknown, callback?: Function) => any} */
function sign(algorithm, data, key, callback) {
  checkOneShot(algorithm, callback);
  return binding.sign(algorithm, data, ...keyArguments(key, true), callback);
}

/** @type {(algorithm: string | null, data: unknown, key: unknown, signature: unknown, callback?: Function) => any} */
function verify(algorithm, data, key, signature, callback) {
  checkOneShot(algorithm, callback);
  return binding.verify(algorithm, data, ...keyArguments(key, false), callback, signature);
}

/**
 * @param {Function} Class
 * @param {string} algorithm
 * @param {object} [options]
 */
function start(Class, algorithm, options) {
  if (!binding.isDigest(checkString(algorithm, 'algorithm')))
    throw typeError('ERR_CRYPTO_INVALID_DIGEST', 'Invalid digest');
  return withOptions(binding.newHash(Class.prototype, algorithm), options);
}

/** @type {(algorithm: string, options?: object) => any} */
function Sign(algorithm, options) {
  return start(new.target ?? Sign, algorithm, options);
}

/** @type {(algorithm: string, options?: object) => any} */
function Verify(algorithm, options) {
  return start(new.target ?? Verify, algorithm, options);
}

for (const Class of [Sign, Verify]) {
  extendStream(Class, 'Writable');
  Class.prototype.update = binding.hashMethods.update;
  /** @type {(this: any, chunk: unknown, encoding: string, callback: Function) => void} */
  Class.prototype._write = function _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  };
}

/** @type {(key: unknown, encoding?: string) => any} */
Sign.prototype.sign = function (key, encoding) {
  return encoded(binding.sign(this, undefined, ...keyArguments(key, true)), encoding);
};

/** @type {(key: unknown, signature: unknown, encoding?: string) => boolean} */
Verify.prototype.verify = function (key, signature, encoding) {
  return binding.verify(this, undefined, ...keyArguments(key, false), undefined, decoded(signature, encoding));
};

module.exports = { sign, verify, Sign, Verify, createSign: Sign, createVerify: Verify };
