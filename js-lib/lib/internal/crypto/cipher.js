const { cipherInfo, cipherMethods, newCipher, newDecipher } = internalBinding('crypto');
const { invalidArgType } = internalBinding('errors');
const { checkInt32, checkObject, checkUint32 } = internalBinding('validate');
const { decoded } = require('internal/crypto/encoding');
const { extendStream, withOptions } = require('internal/crypto/streamable');

/** @typedef {StreamOptions & { encoding?: string }} Options */

/** @param {unknown} cipher @param {unknown} key @param {unknown} iv @param {Options} [options] */
function Cipheriv(cipher, key, iv, options) {
  const { prototype } = new.target ?? Cipheriv;
  return withOptions(newCipher(prototype, cipher, decoded(key, options?.encoding), iv, options), options);
}

/** @param {unknown} cipher @param {unknown} key @param {unknown} iv @param {Options} [options] */
function Decipheriv(cipher, key, iv, options) {
  const { prototype } = new.target ?? Decipheriv;
  return withOptions(newDecipher(prototype, cipher, decoded(key, options?.encoding), iv, options), options);
}

let hasWarnedOfShortTag = false;

/** @this {CryptoStream} @param {unknown} tag @param {string} [encoding] */
function setAuthTag(tag, encoding) {
  const isShort = cipherMethods.setAuthTag.call(this, decoded(tag, encoding));
  if (isShort && !hasWarnedOfShortTag) {
    hasWarnedOfShortTag = true;
    const message =
      'Using AES-GCM authentication tags of less than 128 bits without ' +
      'specifying the authTagLength option when initializing decryption is deprecated.';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0182');
  }
  return this;
}

for (const Class of [Cipheriv, Decipheriv]) {
  extendStream(Class, 'Transform', {
    update: cipherMethods.update,
    final: cipherMethods.final,
    setAutoPadding: cipherMethods.setAutoPadding,
    ...(Class === Cipheriv ? { getAuthTag: cipherMethods.getAuthTag } : { setAuthTag }),
    /** @param {unknown} data @param {Options} [options] */
    setAAD(data, options) {
      return cipherMethods.setAAD.call(this, decoded(data, options?.encoding));
    },
    /** @param {unknown} chunk @param {string} encoding @param {Done} callback */
    _transform(chunk, encoding, callback) {
      this.push(this.update(chunk, encoding));
      callback();
    },
    _flush(/** @type {(error?: unknown) => void} */ callback) {
      try {
        this.push(this.final());
      } catch (error) {
        return callback(error);
      }
      callback();
    },
  });
}

/** @param {unknown} nameOrNid @param {{ keyLength?: number, ivLength?: number }} [options] */
function getCipherInfo(nameOrNid, options = {}) {
  if (typeof nameOrNid === 'number') checkInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string') throw invalidArgType('nameOrNid', ['string', 'number'], nameOrNid);
  const { keyLength, ivLength } = checkObject(options, 'options');
  if (keyLength !== undefined) checkUint32(keyLength, 'options.keyLength');
  if (ivLength !== undefined) checkUint32(ivLength, 'options.ivLength');
  const info = cipherInfo(`${nameOrNid}`, ivLength);
  return keyLength === undefined || keyLength === info?.keyLength ? info : undefined;
}

module.exports = { Cipheriv, Decipheriv, createCipheriv: Cipheriv, createDecipheriv: Decipheriv, getCipherInfo };
