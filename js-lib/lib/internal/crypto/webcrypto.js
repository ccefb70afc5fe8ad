// The global `crypto`.
const { randomFillSync, randomUUID } = internalBinding('crypto');
const { nodeError } = internalBinding('errors');
const { isTypedArray } = internalBinding('types');
const { exposeWebClass, invalidThis } = require('internal/shared/web-class');

const MOST_RANDOM_BYTES = 65536;

/** @param {unknown} receiver */
function checkThis(receiver) {
  if (receiver !== crypto) throw invalidThis('Crypto');
}

/** @param {unknown} array @param {number} argumentCount */
function fill(array, argumentCount) {
  if (!ArrayBuffer.isView(array)) {
    const { placesIn, wrongType } = require('internal/crypto/subtle/idl');
    throw wrongType(placesIn('Crypto', 'getRandomValues', 1, argumentCount)(1), 'is not an ArrayBufferView.');
  }
  if (!isTypedArray(array) || Reflect.get(array, Symbol.toStringTag).startsWith('Float')) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > MOST_RANDOM_BYTES) {
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  }
  return randomFillSync(array);
}

class Crypto {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get subtle() {
    checkThis(this);
    return require('internal/crypto/subtle/methods').subtle;
  }

  /** @param {unknown} array */
  getRandomValues(array) {
    checkThis(this);
    return fill(array, arguments.length);
  }

  randomUUID() {
    checkThis(this);
    return randomUUID();
  }
}

exposeWebClass(Crypto);

/** @type {Crypto} */
const crypto = Object.create(Crypto.prototype);

/** @param {unknown} array */
function getRandomValues(array) {
  return fill(array, 1);
}

module.exports = { Crypto, crypto, webcrypto: crypto, getRandomValues };
