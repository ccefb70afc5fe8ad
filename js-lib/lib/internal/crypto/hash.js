const { endHashStream, hashMethods, newHash, newHmac } = internalBinding('crypto');
const { decoded } = require('internal/crypto/encoding');
const { extendStream, withOptions } = require('internal/crypto/streamable');

/**
 * @param {string} algorithm
 * @param {any} [options]
 */
function Hash(algorithm, options) {
  return withOptions(newHash((new.target ?? Hash).prototype, algorithm, options), options);
}

/**
 * @param {string} algorithm
 * @param {unknown} key
 * @param {any} [options]
 */
function Hmac(algorithm, key, options) {
  return withOptions(newHmac((new.target ?? Hmac).prototype, algorithm, decoded(key, options?.encoding)), options);
}

for (const Class of [Hash, Hmac]) {
  extendStream(Class, 'Transform');
  Object.assign(Class.prototype, {
    update: hashMethods.update,
    digest: hashMethods.digest,
    /** @type {(this: any, chunk: unknown, encoding: string, callback: Function) => void} */
    _transform(chunk, encoding, callback) {
      this.update(chunk, encoding);
      callback();
    },
    /** @type {(this: any, callback: Function) => void} */
    _flush(callback) {
      this.push(endHashStream(this));
      callback();
    },
  });
}
Hash.prototype.copy = hashMethods.copy;

module.exports = { createHash: Hash, createHmac: Hmac };
