// Bytes that are given or wanted as text.
const { invalidArgType } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');

const BINARY = ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** @param {unknown} value */
const isBinary = (value) => typeof value === 'string' || ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

/** @param {unknown} value @param {string} [encoding] */
function decoded(value, encoding) {
  return typeof value === 'string' && encoding && encoding !== 'buffer' ? Buffer.from(value, encoding) : value;
}

/** @param {unknown} value @param {string} name */
function checkBinary(value, name) {
  if (!isBinary(value)) throw invalidArgType(name, BINARY, value);
}

/**
 * A copy of the bytes of a string, a buffer or a view.
 * @param {unknown} value @param {string} name @param {string} [encoding]
 */
function toBytes(value, name, encoding) {
  checkBinary(value, name);
  return internalBinding('crypto').copyOf(decoded(value, encoding));
}

/** @param {Buffer} bytes @param {string} [encoding] */
function encoded(bytes, encoding) {
  return encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
}

module.exports = { BINARY, checkBinary, decoded, encoded, isBinary, toBytes };
