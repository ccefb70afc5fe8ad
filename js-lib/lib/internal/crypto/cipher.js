const { cipherInfo, cipherMethods, newCipher, newDecipher } = internalBinding('crypto');
const { invalidArgType } = internalBinding('errors');
const { checkInt32, checkObject, checkUint32 } = internalBinding('validate');
const { decoded } = require('internal/crypto/encoding');
const { extendStream, withOptions } = require('internal/crypto/streamable');

/** @typedef {(cipher: string, key: unknown, iv: unknown, options?: any) => any} Constructor */

/** @type {Constructor} */
function Cipheriv(cipher, key, iv, options) {
  const { prototype } = new.target ?? Cipheriv;
  return withOptions(newCipher(prototype, cipher, decoded(key, options?.encoding), iv, options), options);
}

/** @type {Constructor} */
function Decipheriv(cipher, key, iv, options) {
  const { prototype } = new.target ?? Decipheriv;
  return withOptions(newDecipher(prototype, cipher, decoded(key, options?.encoding), iv, options), options);
}

for (const Class of [Cipheriv, Decipheriv]) {
  extendStream(Class, 'Transform');
  Object.assign(Class.prototype, {
    update: cipherMethods.update,
    final: cipherMethods.final,
    setAutoPadding: cipherMethods.setAutoPadding,
    /** @type {(data: unknown, options?: { encoding?: string }) => unknown} */
    setAAD(data, options) {
      return cipherMethods.setAAD.call(this, decoded(data, options?.encoding));
    },
    /** @type {(this: any, chunk: unknown, encoding: string, callback: Function) => void} */
    _transform(chunk, encoding, callback) {
      this.push(this.update(chunk, encoding));
      callback();
    },
    /** @type {(this: any, callback: Function) => void} */
    _flush(callback) {
      try {
        this.push(this.final());
      } catch (error) {
        callback(error);
        return;
      }
      callback();
    },
  });
}

Cipheriv.prototype.getAuthTag = cipherMethods.getAuthTag;

let hasWarnedOfShortTag = false;

/** @type {(tag: unknown, encoding?: string) => unknown} */
Decipheriv.prototype.setAuthTag = function setAuthTag(tag, encoding) {
  const isShort = cipherMethods.setAuthTag.call(this, decoded(tag, encoding));
  if (isShort && !hasWarnedOfShortTag) {
    hasWarnedOfShortTag = true;
    const message =
      'Using AES-GCM authentication tags of less than 128 bits without ' +
      'specifying the authTagLength option when initializing decryption is deprecated.';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0182');
  }
  return this;
};

/**
 * @param {string | number} nameOrNid
 * @param {{ keyLength?: number, ivLength?: number }} [options]
 */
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
