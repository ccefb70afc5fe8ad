// `generateKeyPair` and `generateKey`.

const { generatePair, randomBytes } = internalBinding('crypto');
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkFunction, checkInt32, checkInteger, checkObject, checkOneOf, checkString, checkUint32 } =
  internalBinding('validate');
const { toOutputEncoding } = require('internal/crypto/key_encoding');
const { createSecretKey, toKeyObject, write } = require('internal/crypto/keys');

/** The types that need no options. Rust refuses by name those that minode does not have. */
const PLAIN_TYPES = /^(?:(?:ed|x)(?:25519|448)|dh|ml-(?:dsa|kem)-\d+|slh-dsa-.+)$/;

/**
 * An option of `rsa-pss` keys that has a deprecated older name.
 * @param {KeyPairOptions} options @param {'hashAlgorithm' | 'mgf1HashAlgorithm'} name
 * @param {'hash' | 'mgf1Hash'} oldName
 */
function hashOption(options, name, oldName) {
  const { [name]: value, [oldName]: oldValue } = options;
  if (value !== undefined) checkString(value, `options.${name}`);
  if (oldValue === undefined) return value;
  process.emitWarning(
    `"options.${oldName}" is deprecated, use "options.${name}" instead.`,
    'DeprecationWarning',
    'DEP0154',
  );
  checkString(oldValue, `options.${oldName}`);
  if (value !== undefined && value !== oldValue) throw invalidArgValue(`options.${oldName}`, oldValue);
  return oldValue;
}

/**
 * The checked options that decide what key is made.
 * @param {string} type @param {KeyPairOptions} [options] @returns {KeyRecipe}
 */
function toRecipe(type, options) {
  if (PLAIN_TYPES.test(type)) return { type };
  if (!['rsa', 'rsa-pss', 'dsa', 'ec'].includes(type))
    throw invalidArgValue('type', type, 'must be a supported key type');
  if (options === undefined) throw invalidArgType('options', 'Object', options);
  const { namedCurve, paramEncoding, modulusLength, publicExponent, divisorLength, saltLength } = options;
  if (type === 'ec') {
    checkString(namedCurve, 'options.namedCurve');
    if (!['named', 'explicit'].includes(paramEncoding ?? 'named'))
      throw invalidArgValue('options.paramEncoding', paramEncoding);
    return { type, namedCurve, paramEncoding };
  }
  checkUint32(modulusLength, 'options.modulusLength');
  if (type === 'dsa') {
    if (divisorLength != null) checkInt32(divisorLength, 'options.divisorLength', 0);
    return { type, modulusLength, divisorLength };
  }
  if (publicExponent != null) checkUint32(publicExponent, 'options.publicExponent');
  if (type === 'rsa') return { type, modulusLength, publicExponent };
  if (saltLength !== undefined) checkInt32(saltLength, 'options.saltLength', 0);
  const hashAlgorithm = hashOption(options, 'hashAlgorithm', 'hash');
  const mgf1HashAlgorithm = hashOption(options, 'mgf1HashAlgorithm', 'mgf1Hash');
  return { type, modulusLength, publicExponent, saltLength, hashAlgorithm, mgf1HashAlgorithm };
}

/**
 * Gives what turns the public and the private handle into what was asked for.
 * @param {string} type @param {KeyPairOptions} [options]
 */
function presenter(type, options = {}) {
  checkString(type, 'type');
  const encodings = /** @type {const} */ (['publicKeyEncoding', 'privateKeyEncoding']).map((name, index) => {
    const encoding = options?.[name];
    if (encoding == null) return undefined;
    if (typeof encoding !== 'object') throw invalidArgValue(`options.${name}`, encoding);
    return toOutputEncoding(encoding, type, index === 1, `options.${name}`);
  });
  checkObject(options, 'options');
  return (/** @type {KeyHandle[]} */ handles) =>
    handles.map((handle, index) => (encodings[index] ? write(handle, encodings[index]) : toKeyObject(handle)));
}

/**
 * @param {string} type @param {KeyPairOptions | Function | undefined} options @param {Function} callback
 * @returns {void}
 */
function generateKeyPair(type, options, callback) {
  if (typeof options === 'function') return generateKeyPair(type, undefined, options);
  checkFunction(callback, 'callback');
  const present = presenter(type, options);
  generatePair(toRecipe(type, options), (error, handles) => {
    if (error) return callback(error);
    let keys;
    try {
      keys = present(handles);
    } catch (failure) {
      return callback(failure);
    }
    callback(null, ...keys);
  });
}

Object.defineProperty(generateKeyPair, Symbol.for('minode.promisify.args'), { value: ['publicKey', 'privateKey'] });

/** @param {string} type @param {KeyPairOptions} [options] */
function generateKeyPairSync(type, options) {
  const present = presenter(type, options);
  const [publicKey, privateKey] = present(generatePair(toRecipe(type, options)));
  return { publicKey, privateKey };
}

/** @param {string} type @param {{ length: number } | undefined} options */
function secretKeyBytes(type, options) {
  checkString(type, 'type');
  const { length } = checkObject(options, 'options');
  if (type === 'hmac') return checkInteger(length, 'options.length', 8, 2 ** 31 - 1) >> 3;
  if (type === 'aes') return checkOneOf(length, 'options.length', [128, 192, 256]) >> 3;
  throw invalidArgValue('type', type, 'must be a supported key type');
}

/** @param {string} type @param {{ length: number } | undefined} options @param {Function} callback @returns {void} */
function generateKey(type, options, callback) {
  if (typeof options === 'function') return generateKey(type, undefined, options);
  checkFunction(callback, 'callback');
  randomBytes(secretKeyBytes(type, options), (error, bytes) =>
    error ? callback(error) : callback(null, createSecretKey(bytes)),
  );
}

/** @param {string} type @param {{ length: number }} options */
function generateKeySync(type, options) {
  return createSecretKey(randomBytes(secretKeyBytes(type, options)));
}

module.exports = { generateKeyPair, generateKeyPairSync, generateKey, generateKeySync };
