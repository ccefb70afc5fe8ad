// `KeyObject`. An instance is the native handle itself, given one of these prototypes.

const binding = internalBinding('crypto');
const { invalidArgType, invalidArgValue, typeError } = internalBinding('errors');
const { isKeyObject } = internalBinding('types');
const { checkObject, checkOneOf, checkString } = internalBinding('validate');
const { decoded } = require('internal/crypto/encoding');
const { isBinary, toInputEncoding, toOutputEncoding } = require('internal/crypto/key_encoding');

const KEY_FORMS = ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView', 'KeyObject', 'CryptoKey'];
const JWK_MEMBERS = ['kty', 'crv', 'n', 'e', 'd', 'p', 'q', 'x', 'y'];

class KeyObject {
  /**
   * Scripts have no handle to pass.
   * @param {string} type
   * @param {unknown} handle
   */
  constructor(type, handle) {
    if (!['secret', 'public', 'private'].includes(type)) throw invalidArgValue('type', type);
    throw invalidArgType('handle', 'object', handle);
  }

  /** @param {unknown} key */
  static from(key) {
    throw invalidArgType('key', 'CryptoKey', key);
  }

  get type() {
    return binding.keyType(this);
  }

  /** @param {KeyObject} other */
  equals(other) {
    if (!isKeyObject(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    return binding.holdSameKey(this, other);
  }

  [Symbol.for('minode.clone')]() {
    const container = { public: 'spki', private: 'pkcs8' }[this.type];
    return ['internal/crypto/keys', [container, binding.exportKey(this, container, false)]];
  }
}

Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return binding.exportKey(this).length;
  }

  /** @param {{ format?: string }} [options] */
  export(options = {}) {
    const format = checkOneOf(checkObject(options, 'options').format, 'options.format', [undefined, 'buffer', 'jwk']);
    const bytes = binding.exportKey(this);
    return format === 'jwk' ? { kty: 'oct', k: bytes.toString('base64url') } : bytes;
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

  /** @param {object} options */
  export(options) {
    checkObject(options, 'options');
    return write(this, toOutputEncoding(options, this.asymmetricKeyType, this.type === 'private', 'options'));
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @param {object} handle */
function toKeyObject(handle) {
  return Object.setPrototypeOf(handle, CLASSES[binding.keyType(handle)].prototype);
}

/**
 * @param {object} handle
 * @param {import('./key_encoding').KeyEncoding} encoding
 */
function write(handle, { format, type, cipher, passphrase }) {
  if (format === 'jwk') return binding.exportJwk(handle);
  const bytes = binding.exportKey(handle, type, format === 'pem', cipher, passphrase);
  return format === 'pem' ? bytes.toString() : bytes;
}

/**
 * @param {object} handle
 * @param {string} expected
 */
function checkType(handle, expected) {
  const type = binding.keyType(handle);
  if (expected.includes(type)) return handle;
  throw typeError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', `Invalid key object type ${type}, expected ${expected}.`);
}

/**
 * The handle of an asymmetric key in any of the forms that Node takes.
 * @param {any} given
 * @param {boolean} needsPrivate
 */
function toHandle(given, needsPrivate) {
  const isBare = isKeyObject(given) || isBinary(given);
  if (!isBare && (typeof given !== 'object' || given === null)) throw invalidArgType('key', KEY_FORMS, given);
  const options = isBare ? { key: given } : given;
  const { key, encoding } = options;
  if (isKeyObject(key)) return checkType(key, needsPrivate ? 'private' : 'private or public');
  if (options.format === 'jwk') {
    checkString(checkObject(key, 'key.key').kty, 'key.kty');
    const members = JWK_MEMBERS.filter((name) => typeof key[name] === 'string').map((name) => [name, key[name]]);
    return binding.parseJwk(Object.fromEntries(members), needsPrivate);
  }
  if (!isBinary(key)) throw invalidArgType('key.key', KEY_FORMS, key);
  const { type, passphrase } = toInputEncoding(options, needsPrivate);
  const handle = binding.parseKey(decoded(key, encoding), type, decoded(passphrase, encoding), needsPrivate);
  return needsPrivate ? checkType(handle, 'private') : handle;
}

/** @type {(key: unknown, encoding?: string) => any} */
function createSecretKey(key, encoding) {
  return toKeyObject(binding.secretKey(decoded(key, encoding)));
}

/** @param {any} key */
function createPublicKey(key) {
  if (isKeyObject(key)) checkType(key, 'private');
  return toKeyObject(binding.publicHalf(toHandle(key, false)));
}

/** @param {any} key */
function createPrivateKey(key) {
  if (isKeyObject(key)) throw invalidArgType('key', KEY_FORMS.slice(0, -2), key);
  return toKeyObject(toHandle(key, true));
}

/**
 * Rebuilds a key that was sent from another thread.
 * @param {[container: string | undefined, bytes: Uint8Array]} data
 */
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
