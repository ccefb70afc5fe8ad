const { endHashStream, hashMethods, newHash, newHmac } = internalBinding('crypto');
const { decoded, extendStream } = require('internal/crypto/streamable');

/**
 * @param {string} algorithm
 * @param {object} [options]
 */
function Hash(algorithm, options) {
  const hash = newHash((new.target ?? Hash).prototype, algorithm, options);
  if (options !== undefined) hash._options = options;
  return hash;
}

/**
 * @param {string} algorithm
 * @param {unknown} key
 * @param {object} [options]
 */
function Hmac(algorithm, key, options) {
  const hmac = newHmac((new.target ?? Hmac).prototype, algorithm, decoded(key, options));
  if (options !== undefined) hmac._options = options;
  return hmac;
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
