// Agreeing on a shared secret over elliptic curves.

const { agree, curveStep, getCurves, keyAlgorithm } = internalBinding('crypto');
const { error, invalidArgValue, rangeError, typeError } = internalBinding('errors');
const { checkFunction, checkObject, checkString } = internalBinding('validate');
const { decoded, encoded } = require('internal/crypto/encoding');

/** @param {string} curve */
function checkCurve(curve) {
  if (getCurves().includes(checkString(curve, 'curve'))) return curve;
  throw typeError('ERR_CRYPTO_INVALID_CURVE', 'Invalid EC curve name');
}

/** @param {string} what */
function operationFailed(what) {
  return error('ERR_CRYPTO_OPERATION_FAILED', `Failed to ${what}`);
}

class ECDH {
  #curve;
  /** @type {Buffer | undefined} */
  #scalar;
  /** @type {Buffer | undefined} */
  #point;

  /** @param {string} curve */
  constructor(curve) {
    this.#curve = checkCurve(curve);
  }

  /** @type {(key: unknown, curve: string, inputEncoding?: string, outputEncoding?: string, format?: string) => any} */
  static convertKey(key, curve, inputEncoding, outputEncoding, format = 'uncompressed') {
    if (!['compressed', 'uncompressed'].includes(format)) {
      throw typeError('ERR_CRYPTO_ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`);
    }
    const point = curveStep(checkCurve(curve), format, decoded(key, inputEncoding));
    if (point === undefined) throw operationFailed('convert Buffer to EC_POINT');
    return encoded(point, outputEncoding);
  }

  /** @type {(encoding?: string, format?: string) => any} */
  generateKeys(encoding, format) {
    this.setPrivateKey(curveStep(this.#curve, 'generate'));
    return this.getPublicKey(encoding, format);
  }

  /** @type {(key: unknown, encoding?: string) => this} */
  setPrivateKey(key, encoding) {
    const scalar = decoded(key, encoding);
    const point = curveStep(this.#curve, 'point', scalar);
    if (point === undefined)
      throw rangeError('ERR_CRYPTO_INVALID_KEYTYPE', 'Private key is not valid for specified curve.');
    this.#scalar = Buffer.from(scalar);
    this.#point = point;
    return this;
  }

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    if (this.#scalar === undefined) throw operationFailed('get ECDH private key');
    return encoded(Buffer.from(this.#scalar), encoding);
  }

  /** @type {(encoding?: string, format?: string) => any} */
  getPublicKey(encoding, format) {
    if (this.#point === undefined) throw operationFailed('get ECDH public key');
    return ECDH.convertKey(this.#point, this.#curve, undefined, encoding, format);
  }

  /** @type {(key: unknown, inputEncoding?: string, outputEncoding?: string) => any} */
  computeSecret(key, inputEncoding, outputEncoding) {
    if (this.#scalar === undefined) throw rangeError('ERR_CRYPTO_INVALID_KEYPAIR', 'Invalid key pair');
    const secret = curveStep(this.#curve, 'agree', this.#scalar, decoded(key, inputEncoding));
    if (secret === undefined)
      throw error('ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
    return encoded(secret, outputEncoding);
  }
}

/** @param {string} curve */
function createECDH(curve) {
  return new ECDH(curve);
}

/**
 * @param {{ privateKey: unknown, publicKey: unknown }} options
 * @param {Function} [callback]
 */
function diffieHellman(options, callback) {
  const { privateKey, publicKey } = checkObject(options, 'options');
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (privateKey === undefined) throw invalidArgValue('options.privateKey', privateKey);
  if (publicKey === undefined) throw invalidArgValue('options.publicKey', publicKey);
  const { toHandle } = require('internal/crypto/keys');
  const handles = [toHandle(privateKey, true), toHandle(publicKey, false)];
  const [own, peer] = handles.map((handle) => keyAlgorithm(handle));
  if (own !== peer || (own !== 'ec' && own !== 'x25519')) {
    throw error('ERR_CRYPTO_INCOMPATIBLE_KEY', `Incompatible key types for Diffie-Hellman: ${own} and ${peer}`);
  }
  return agree(handles[0], handles[1], callback);
}

module.exports = { ECDH, createECDH, diffieHellman };
