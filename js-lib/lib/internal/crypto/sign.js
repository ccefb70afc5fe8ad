const binding = internalBinding('crypto');
const { invalidArgValue, nodeError, notBuilt } = internalBinding('errors');
const { checkFunction, checkString } = internalBinding('validate');
const { checkBinary, decoded, encoded } = require('internal/crypto/encoding');
const { toHandle } = require('internal/crypto/keys');
const { absorb, extendStream, withOptions } = require('internal/crypto/streamable');

/** @param {number} value @param {string} name */
function checkWhole(value, name) {
  if (value !== value >> 0) throw invalidArgValue(name, value);
}

/** @param {KeyOptions} given Or a bare key. @param {boolean} isSigning @returns {SignatureLayout} */
function toLayout(given, isSigning) {
  if (isSigning && !given) throw nodeError('ERR_CRYPTO_SIGN_KEY_REQUIRED');
  const key = toHandle(given, isSigning);
  const { padding, saltLength, dsaEncoding = 'der' } = given;
  if (padding !== undefined) checkWhole(padding, 'options.padding');
  if (saltLength !== undefined) checkWhole(saltLength, 'options.saltLength');
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') throw invalidArgValue('options.dsaEncoding', dsaEncoding);
  if (given.context?.byteLength) throw notBuilt('A signature with a context');
  return { key, padding, saltLength, isIeee: dsaEncoding !== 'der' };
}

/** @param {unknown} algorithm @param {unknown} data @param {unknown} callback */
function checkOneShot(algorithm, data, callback) {
  if (algorithm != null) checkString(algorithm, 'algorithm');
  if (callback !== undefined) checkFunction(callback, 'callback');
  checkBinary(data, 'data');
}

/** @param {unknown} algorithm @param {unknown} data @param {KeyOptions} key @param {Function} [callback] */
function sign(algorithm, data, key, callback) {
  checkOneShot(algorithm, data, callback);
  return binding.sign(algorithm, data, toLayout(key, true), callback);
}

/**
 * @param {unknown} algorithm @param {unknown} data @param {KeyOptions} key @param {unknown} signature
 * @param {Function} [callback]
 */
function verify(algorithm, data, key, signature, callback) {
  checkOneShot(algorithm, data, callback);
  checkBinary(signature, 'signature');
  return binding.verify(algorithm, data, toLayout(key, false), callback, signature);
}

/** @param {Function} Class @param {unknown} algorithm @param {StreamOptions} [options] */
function start(Class, algorithm, options) {
  if (!binding.isDigest(checkString(algorithm, 'algorithm'))) throw nodeError('ERR_CRYPTO_INVALID_DIGEST', 'digest');
  return withOptions(binding.newCollector(Class.prototype, algorithm), options);
}

/** @param {unknown} algorithm @param {StreamOptions} [options] */
function Sign(algorithm, options) {
  return start(new.target ?? Sign, algorithm, options);
}

/** @param {unknown} algorithm @param {StreamOptions} [options] */
function Verify(algorithm, options) {
  return start(new.target ?? Verify, algorithm, options);
}

const collecting = { update: binding.hashMethods.update, _write: absorb };

extendStream(Sign, 'Writable', {
  ...collecting,
  /** @param {KeyOptions} key @param {string} [encoding] */
  sign(key, encoding) {
    return encoded(binding.sign(this, undefined, toLayout(key, true)), encoding);
  },
});

extendStream(Verify, 'Writable', {
  ...collecting,
  /** @param {KeyOptions} key @param {unknown} signature @param {string} [encoding] */
  verify(key, signature, encoding) {
    return binding.verify(this, undefined, toLayout(key, false), undefined, decoded(signature, encoding));
  },
});

module.exports = { sign, verify, Sign, Verify, createSign: Sign, createVerify: Verify };
