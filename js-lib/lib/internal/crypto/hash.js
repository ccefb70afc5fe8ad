const { endHashStream, hashMethods, newHash, newHmac } = internalBinding('crypto');
const { decoded } = require('internal/crypto/encoding');
const { absorb, extendStream, withOptions } = require('internal/crypto/streamable');

/** @param {unknown} algorithm @param {StreamOptions} [options] */
function Hash(algorithm, options) {
  return withOptions(newHash((new.target ?? Hash).prototype, algorithm, options), options);
}

/** @param {unknown} algorithm @param {unknown} key @param {StreamOptions & { encoding?: string }} [options] */
function Hmac(algorithm, key, options) {
  return withOptions(newHmac((new.target ?? Hmac).prototype, algorithm, decoded(key, options?.encoding)), options);
}

for (const Class of [Hash, Hmac]) {
  extendStream(Class, 'Transform', {
    update: hashMethods.update,
    digest: hashMethods.digest,
    _transform: absorb,
    _flush(/** @type {Done} */ callback) {
      this.push(endHashStream(this));
      callback();
    },
  });
}
Object.assign(Hash.prototype, { copy: hashMethods.copy });

module.exports = { createHash: Hash, createHmac: Hmac };
