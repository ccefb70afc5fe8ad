// The global `crypto`. Of `crypto.subtle`, only `digest` is built.

const { notBuilt, typeError } = internalBinding('errors');

const MOST_RANDOM_BYTES = 65536;
const DIGESTS = /^SHA(?:-1|3?-256|3?-384|3?-512)$/i;

/** @returns {never} */
function illegalConstructor() {
  throw typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/**
 * @param {unknown} actual
 * @param {object} expected
 */
function checkThis(actual, expected) {
  if (actual === expected) return;
  throw typeError('ERR_INVALID_THIS', `Value of "this" must be of type ${expected.constructor.name}`);
}

class SubtleCrypto {
  constructor() {
    illegalConstructor();
  }

  /**
   * @param {any} algorithm
   * @param {any} data
   */
  async digest(algorithm, data) {
    checkThis(this, subtle);
    const prefix = "Failed to execute 'digest' on 'SubtleCrypto':";
    if (arguments.length < 2) {
      throw typeError('ERR_MISSING_ARGS', `${prefix} 2 arguments required, but only ${arguments.length} present.`);
    }
    if (!ArrayBuffer.isView(data) && !internalBinding('types').isArrayBuffer(data)) {
      const fault = '2nd argument is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.';
      throw typeError('ERR_INVALID_ARG_TYPE', `${prefix} ${fault}`);
    }
    const name = `${algorithm?.name ?? algorithm}`;
    if (!DIGESTS.test(name)) throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
    return await new Promise((resolve, reject) => {
      internalBinding('crypto').digestOnPool(name, data, (error, digest) => (error ? reject(error) : resolve(digest)));
    });
  }
}

const KEY_METHODS =
  'encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey';
for (const name of KEY_METHODS.split(' ')) {
  SubtleCrypto.prototype[name] = () => Promise.reject(notBuilt(`crypto.subtle.${name}`));
}

class Crypto {
  constructor() {
    illegalConstructor();
  }

  get subtle() {
    checkThis(this, crypto);
    return subtle;
  }

  /** @param {any} array */
  getRandomValues(array) {
    checkThis(this, crypto);
    return getRandomValues(array);
  }

  randomUUID() {
    checkThis(this, crypto);
    return internalBinding('crypto').randomUUID();
  }
}

/** @param {any} array */
function getRandomValues(array) {
  if (!internalBinding('types').isTypedArray(array) || array[Symbol.toStringTag].startsWith('Float')) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > MOST_RANDOM_BYTES) {
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  }
  return internalBinding('crypto').randomFillSync(array);
}

for (const { prototype, name } of [Crypto, SubtleCrypto]) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

const subtle = Object.create(SubtleCrypto.prototype);
const crypto = Object.create(Crypto.prototype);

module.exports = { Crypto, SubtleCrypto, crypto, webcrypto: crypto, subtle, getRandomValues };
