// `KeyObject`. An instance is the native handle itself, given one of these prototypes.
const binding = internalBinding('crypto');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { isCryptoKey, isKeyObject } = internalBinding('types');
const { checkObject, checkOneOf, checkString } = internalBinding('validate');
const { BINARY, decoded, isBinary } = require('internal/crypto/encoding');
const { RAW_TYPES, toInputEncoding, toOutputEncoding } = require('internal/crypto/key_encoding');

const KEY_FORMS = [...BINARY, 'KeyObject', 'CryptoKey'];
const JWK_MEMBERS = /** @type {const} */ (['kty', 'crv', 'n', 'e', 'd', 'p', 'q', 'x', 'y']);

/** @param {unknown} value @returns {value is KeyHandle} */
const isKey = (value) => isKeyObject(value) || isCryptoKey(value);

class KeyObject {
  /** Scripts have no handle to pass. @param {string} type @param {unknown} handle */
  constructor(type, handle) {
    if (!['secret', 'public', 'private'].includes(type)) throw invalidArgValue('type', type);
    throw invalidArgType('handle', 'object', handle);
  }

  /** @param {CryptoKey} key */
  static from(key) {
    if (!isCryptoKey(key)) throw invalidArgType('key', 'CryptoKey', key);
    return toKeyObject(binding.handleOf(key));
  }

  get type() {
    return binding.keyType(this);
  }

  /** @param {unknown} other */
  equals(other) {
    if (!isKeyObject(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    return binding.holdSameKey(this, other);
  }

  /** @param {unknown} algorithm @param {unknown} extractable @param {unknown} usages @returns {CryptoKey} */
  toCryptoKey(algorithm, extractable, usages) {
    return require('internal/crypto/subtle/methods').toCryptoKey(this, algorithm, extractable, usages);
  }

  [Symbol.for('minode.clone')]() {
    const container = { public: 'spki', private: 'pkcs8', secret: undefined }[this.type];
    return ['internal/crypto/keys', [container, binding.exportKey(this, container, false)]];
  }
}

Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return binding.exportKey(this).length;
  }

  /** @param {KeyOptions} [options] */
  export(options = {}) {
    const format = checkOneOf(checkObject(options, 'options').format, 'options.format', [undefined, 'buffer', 'jwk']);
    return format === 'jwk' ? binding.exportJwk(this) : binding.exportKey(this);
  }
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    return binding.keyAlgorithm(this);
  }

  get asymmetricKeyDetails() {
    const details = binding.keyDetails(this);
    if (details.publicExponent !== undefined) details.publicExponent = BigInt(details.publicExponent);
    return details;
  }

  /** @param {KeyOptions} options */
  export(options) {
    checkObject(options, 'options');
    return write(this, toOutputEncoding(options, this.asymmetricKeyType, this.type === 'private', 'options'));
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @param {KeyHandle} handle @returns {KeyObject} */
function toKeyObject(handle) {
  return Object.setPrototypeOf(handle, CLASSES[binding.keyType(handle)].prototype);
}

/** @param {KeyHandle} handle @param {KeyOptions} encoding */
function write(handle, { format, type, cipher, passphrase }) {
  if (format === 'jwk') return binding.exportJwk(handle);
  if (format === 'raw-private') return Buffer.from(binding.exportJwk(handle).d ?? '', 'base64url');
  const bytes = binding.exportKey(handle, format === 'raw-public' ? 'raw' : type, format === 'pem', cipher, passphrase);
  if (type === 'compressed') return binding.curveStep(binding.keyDetails(handle).namedCurve ?? '', type, bytes);
  return format === 'pem' ? bytes.toString() : bytes;
}

/** @param {KeyHandle} handle @param {string} expected */
function checkType(handle, expected) {
  const type = binding.keyType(handle);
  if (expected.includes(type)) return handle;
  throw nodeError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', type, expected);
}

/** @param {KeyOptions} options @param {boolean} needsPrivate */
function parse(options, needsPrivate) {
  const { key, encoding, format } = options;
  if (format === 'jwk') {
    const jwk = /** @type {Jwk} */ (checkObject(key, 'key.key'));
    checkString(jwk.kty, 'key.kty');
    const members = JWK_MEMBERS.filter((name) => typeof jwk[name] === 'string').map((name) => [name, jwk[name]]);
    return binding.parseJwk(Object.fromEntries(members), needsPrivate);
  }
  if (!isBinary(key)) throw invalidArgType('key.key', KEY_FORMS, key);
  if (format === 'raw-public' || format === 'raw-private') {
    const type = checkOneOf(options.asymmetricKeyType, 'key.asymmetricKeyType', RAW_TYPES);
    const curve = type === 'ec' ? checkString(options.namedCurve, 'key.namedCurve') : type;
    return binding.parseRaw(curve, decoded(key, encoding), format === 'raw-private');
  }
  const { type, passphrase } = toInputEncoding(options, needsPrivate);
  return binding.parseKey(decoded(key, encoding), type, decoded(passphrase, encoding), needsPrivate);
}

/**
 * The handle of an asymmetric key in any of the forms that Node takes.
 * @param {unknown} given @param {boolean} needsPrivate
 */
function toHandle(given, needsPrivate) {
  if (!isBinary(given) && (typeof given !== 'object' || given === null)) throw invalidArgType('key', KEY_FORMS, given);
  /** @type {KeyOptions} */
  const options = isBinary(given) || isKey(given) ? { key: given } : Object(given);
  return checkType(
    isKey(options.key) ? options.key : parse(options, needsPrivate),
    needsPrivate ? 'private' : 'private or public',
  );
}

/** @param {unknown} key @param {string} [encoding] */
function createSecretKey(key, encoding) {
  return toKeyObject(binding.secretKey(decoded(key, encoding)));
}

/** @param {unknown} key */
function createPublicKey(key) {
  if (isKey(key)) checkType(key, 'private');
  return toKeyObject(binding.publicHalf(toHandle(key, false)));
}

/** @param {unknown} key */
function createPrivateKey(key) {
  if (isKey(key)) throw invalidArgType('key', BINARY, key);
  return toKeyObject(binding.handleOf(toHandle(key, true)));
}

/** Rebuilds a key that was cloned. @param {[container: string | undefined, bytes: Uint8Array]} data */
function revive([container, bytes]) {
  return toKeyObject(container === undefined ? binding.secretKey(bytes) : binding.parseKey(bytes, container));
}

module.exports = {
  KeyObject,
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  revive,
  toHandle,
  toKeyObject,
  write,
};
