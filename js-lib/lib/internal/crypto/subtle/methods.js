// `SubtleCrypto`. Each method converts its arguments in order, reads its algorithms, and hands over to an operation.
const { invalidArgType, nodeError } = internalBinding('errors');
const { SCHEMES, USAGES, normalize, schemeOf } = require('internal/crypto/subtle/algorithms');
const formats = require('internal/crypto/subtle/formats');
const idl = require('internal/crypto/subtle/idl');
const operations = require('internal/crypto/subtle/operations');
const { hash, nameIn, unrecognized } = require('internal/crypto/subtle/parameters');
const { exposeWebClass, invalidThis } = require('internal/shared/web-class');

const { bytes, identifier, key } = idl;
const { toFormat } = formats;
const toUsages = idl.sequence(idl.oneOf('KeyUsage', USAGES));
const toUnsigned = idl.unsigned(32);

/** @type {Converter<number | undefined>} */
const toBits = (value, place) => (value == null ? undefined : toUnsigned(value, place));
/** @type {Converter<BufferSource | Jwk>} */
const toKeyData = (value, place) => (idl.isBufferSource(value) ? bytes : formats.toJwk)(value, place);

/**
 * The parameters for verifying, decrypting and unwrapping are those of the opposite operation.
 * @type {Record<string, Operation>}
 */
const OPPOSITES = { verify: 'sign', decrypt: 'encrypt', unwrapKey: 'wrapKey', deriveKey: 'deriveBits' };

class SubtleCrypto {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  /** @param {unknown} operation @param {unknown} algorithm @param {unknown} [more] A length, or a second algorithm. */
  static supports(operation, algorithm, more = null) {
    const place = idl.placesIn('SubtleCrypto', 'supports', 2, arguments.length);
    const [method, given] = [idl.text(operation, place(1)), identifier(algorithm, place(2))];
    try {
      return isSupported(method, given, more);
    } catch {
      return false;
    }
  }
}

/**
 * Throws or gives false where `method` would fail with any key.
 * @param {string} method @param {object | string} given @param {unknown} more @returns {boolean}
 */
function isSupported(method, given, more) {
  if (method === 'digest') return Boolean(hash(given, ''));
  if (method === 'exportKey') return Boolean(SCHEMES[nameIn(given, SCHEMES)].jwk);
  if (method === 'getPublicKey') return Boolean(SCHEMES[nameIn(given, SCHEMES)].recipe);
  if (!Object.hasOwn(SubtleCrypto.prototype, method) || method === 'constructor') return false;
  const algorithm = normalize(given, OPPOSITES[method] ?? method);
  const scheme = schemeOf(algorithm);
  const second = more == null || typeof more === 'number' ? undefined : identifier(more, '');
  if (method === 'generateKey') scheme.keyLength?.(algorithm);
  if (method === 'deriveBits') scheme.checkBits?.(algorithm, toBits(more, ''));
  if (method === 'deriveKey') scheme.checkBits?.(algorithm, keyLengthOf(second ?? ''));
  if (second && method === 'wrapKey') return isSupported('exportKey', second, null);
  return second && method === 'unwrapKey' ? isSupported('importKey', second, null) : true;
}

/** @param {object | string} given */
function keyLengthOf(given) {
  const algorithm = normalize(given, 'keyLength');
  return schemeOf(algorithm).keyLength?.(algorithm);
}

/**
 * Adds a method that rejects where `body` throws.
 * @template {unknown[]} Args
 * @param {string} name @param {{ [Index in keyof Args]: Converter<Args[Index]> }} converters
 * @param {(...args: Args) => unknown} body @param {number} [length]
 */
function define(name, converters, body, length = converters.length) {
  const { [name]: method } = {
    /** @param {unknown[]} args */
    [name](...args) {
      try {
        if (this !== subtle) throw invalidThis('SubtleCrypto');
        const place = idl.placesIn('SubtleCrypto', name, length, args.length);
        const converted = converters.map((convert, index) => convert(args[index], place(index + 1)));
        return Promise.resolve(body(.../** @type {Args} */ (converted)));
      } catch (error) {
        return Promise.reject(error);
      }
    },
  };
  Object.assign(SubtleCrypto.prototype, { [name]: Object.defineProperty(method, 'length', { value: length }) });
}

for (const name of /** @type {const} */ (['encrypt', 'decrypt'])) {
  define(name, [identifier, key, bytes], (algorithm, used, data) =>
    operations.encipher(name, normalize(algorithm, 'encrypt'), used, data),
  );
}
define('sign', [identifier, key, bytes], (algorithm, used, data) =>
  operations.signOrVerify(normalize(algorithm, 'sign'), used, data));
define('verify', [identifier, key, bytes, bytes], (algorithm, used, signature, data) =>
  operations.signOrVerify(normalize(algorithm, 'sign'), used, data, signature));
define('digest', [identifier, bytes], (algorithm, data) => operations.digest(hash(algorithm, ''), data));
define('generateKey', [identifier, Boolean, toUsages], (algorithm, extractable, usages) =>
  operations.generateKey([normalize(algorithm, 'generateKey'), extractable, usages]));
define('deriveKey', [identifier, key, identifier, Boolean, toUsages], (given, base, derived, extractable, usages) => {
  const [algorithm, bits] = [normalize(given, 'deriveBits'), keyLengthOf(derived)];
  return operations.derive(algorithm, base, bits, [normalize(derived, 'importKey'), extractable, usages]);
});
define(
  'deriveBits',
  [identifier, key, toBits],
  (algorithm, base, bits) => operations.derive(normalize(algorithm, 'deriveBits'), base, bits),
  2,
);
define('importKey', [toFormat, toKeyData, identifier, Boolean, toUsages], (
  format,
  data,
  given,
  extractable,
  usages,
) => {
  const algorithm = normalize(given, 'importKey');
  if ((format === 'jwk') === idl.isBufferSource(data)) {
    throw invalidArgType('keyData', format === 'jwk' ? 'JsonWebKey' : 'BufferSource', data);
  }
  return formats.importKey(format, data, algorithm, extractable, usages);
});
define('exportKey', [toFormat, key], formats.exportKey);
define('wrapKey', [toFormat, key, key, identifier], (format, wrapped, wrapping, algorithm) =>
  operations.wrapKey(format, wrapped, wrapping, normalize(algorithm, 'wrapKey')));
define('unwrapKey', [toFormat, bytes, key, identifier, identifier, Boolean, toUsages], (
  format,
  data,
  used,
  algorithm,
  unwrapped,
  extractable,
  usages,
) =>
  operations.unwrapKey(format, data, used, normalize(algorithm, 'wrapKey'), [
    normalize(unwrapped, 'importKey'),
    extractable,
    usages,
  ]));
define('getPublicKey', [key, toUsages], operations.getPublicKey);

exposeWebClass(SubtleCrypto);
Object.defineProperty(SubtleCrypto, 'supports', { enumerable: true });

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);

/**
 * `KeyObject`'s `toCryptoKey`.
 * @param {KeyHandle} handle @param {unknown} given @param {unknown} extractable @param {unknown} usages
 */
function toCryptoKey(handle, given, extractable, usages) {
  const place = idl.placesIn('KeyObject', 'toCryptoKey', 0, 0);
  const algorithm = normalize(identifier(given, place(1)), 'importKey');
  if (!schemeOf(algorithm).usages[internalBinding('crypto').keyType(handle)]) throw unrecognized();
  return formats.adopt(handle, algorithm, Boolean(extractable), toUsages(usages, place(3)));
}

module.exports = { SubtleCrypto, subtle, toCryptoKey };
