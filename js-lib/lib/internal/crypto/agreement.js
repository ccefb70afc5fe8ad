// Agreeing on a shared secret over elliptic curves.
const { agree, curveStep, getCurves, keyAlgorithm } = internalBinding('crypto');
const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkFunction, checkObject, checkString } = internalBinding('validate');
const { encoded, toBytes } = require('internal/crypto/encoding');
const inherit = require('internal/shared/inherit');

const STATE = Symbol('state');
/** The first byte of a hybrid point is this plus the lowest bit of its y. */
const HYBRID = 6;

/**
 * @typedef {{
 *   [STATE]: { curve: string, scalar?: Buffer, point?: Buffer },
 *   generateKeys(encoding?: string, format?: string): Buffer | string,
 *   getPrivateKey(encoding?: string): Buffer | string,
 *   getPublicKey(encoding?: string, format?: string): Buffer | string,
 *   setPrivateKey(key: unknown, encoding?: string): unknown,
 *   setPublicKey(key: unknown, encoding?: string): unknown,
 *   computeSecret(key: unknown, inputEncoding?: string, outputEncoding?: string): Buffer | string,
 * }} Exchange
 */

/** @param {string} curve */
function checkCurve(curve) {
  if (getCurves().includes(curve)) return curve;
  throw nodeError('ERR_CRYPTO_INVALID_CURVE');
}

/** @param {string} [format] */
function checkFormat(format) {
  if (!format || ['compressed', 'uncompressed', 'hybrid'].includes(format)) return format || 'uncompressed';
  throw nodeError('ERR_CRYPTO_ECDH_INVALID_FORMAT', format);
}

/** @param {string} what */
const operationFailed = (what) => nodeError('ERR_CRYPTO_OPERATION_FAILED', `Failed to ${what}`);

/** The curves' own code does not know hybrid points. @param {Buffer} point */
function unlessHybrid(point) {
  if (point[0] === HYBRID + (point[point.length - 1] & 1)) point[0] = 4;
  return point;
}

/** @param {string} curve @param {Buffer} point @param {string} format */
function convert(curve, point, format) {
  const converted = curveStep(curve, format, unlessHybrid(point));
  if (converted === undefined) throw operationFailed('convert Buffer to EC_POINT');
  if (format === 'hybrid') converted[0] = HYBRID + (converted[converted.length - 1] & 1);
  return converted;
}

/** @this {Exchange} @param {unknown} curve @returns {Exchange | void} */
function ECDH(curve) {
  if (!(this instanceof ECDH)) return Reflect.construct(ECDH, [curve]);
  Object.defineProperty(this, STATE, { value: { curve: checkCurve(checkString(curve, 'curve')) } });
}

const Exchange = inherit(ECDH, undefined, {
  generateKeys(encoding, format) {
    this.setPrivateKey(curveStep(this[STATE].curve, 'generate'));
    return this.getPublicKey(encoding, format);
  },

  setPrivateKey(key, encoding) {
    const scalar = toBytes(key, 'key', encoding);
    const point = curveStep(this[STATE].curve, 'point', scalar);
    if (point === undefined) throw nodeError('ERR_CRYPTO_INVALID_KEYTYPE');
    Object.assign(this[STATE], { scalar: scalar.subarray(scalar.findIndex(Boolean)), point });
    return this;
  },

  setPublicKey(key, encoding) {
    this[STATE].point = convert(this[STATE].curve, toBytes(key, 'key', encoding), 'uncompressed');
    return this;
  },

  getPrivateKey(encoding) {
    const { scalar } = this[STATE];
    if (scalar === undefined) throw operationFailed('get ECDH private key');
    return encoded(Buffer.from(scalar), encoding);
  },

  getPublicKey(encoding, format) {
    const { curve, point } = this[STATE];
    const wanted = checkFormat(format);
    if (point === undefined) throw operationFailed('get ECDH public key');
    return encoded(convert(curve, point, wanted), encoding);
  },

  computeSecret(key, inputEncoding, outputEncoding) {
    const { curve, scalar, point } = this[STATE];
    const peer = unlessHybrid(toBytes(key, 'key', inputEncoding));
    const secret = scalar && curveStep(curve, 'agree', scalar, peer);
    if (!secret && !curveStep(curve, 'compressed', peer)) throw nodeError('ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY');
    if (!secret || !point || !curveStep(curve, 'point', scalar)?.equals(point))
      throw nodeError('ERR_CRYPTO_INVALID_KEYPAIR');
    return encoded(secret, outputEncoding);
  },
});

/**
 * @param {unknown} key @param {unknown} curve @param {string} [inputEncoding] @param {string} [outputEncoding]
 * @param {string} [format]
 */
function convertKey(key, curve, inputEncoding, outputEncoding, format) {
  const [name, point, wanted] = [checkString(curve, 'curve'), toBytes(key, 'key', inputEncoding), checkFormat(format)];
  return point.length === 0 ? '' : encoded(convert(checkCurve(name), point, wanted), outputEncoding);
}

/** @param {{ privateKey: KeyOptions, publicKey: KeyOptions }} options @param {Function} [callback] */
function diffieHellman(options, callback) {
  const { privateKey, publicKey } = checkObject(options, 'options');
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (privateKey === undefined) throw invalidArgValue('options.privateKey', privateKey);
  if (publicKey === undefined) throw invalidArgValue('options.publicKey', publicKey);
  const { toHandle } = require('internal/crypto/keys');
  const handles = [toHandle(privateKey, true), toHandle(publicKey, false)];
  const [own, peer] = handles.map((handle) => keyAlgorithm(handle));
  if (own !== peer || !['ec', 'x25519', 'x448'].includes(own))
    throw nodeError('ERR_CRYPTO_INCOMPATIBLE_KEY', own, peer);
  return agree(handles[0], handles[1], callback);
}

module.exports = {
  ECDH: Object.assign(Exchange, { convertKey }),
  createECDH: (/** @type {unknown} */ curve) => new Exchange(curve),
  diffieHellman,
};
