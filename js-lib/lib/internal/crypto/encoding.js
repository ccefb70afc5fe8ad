// Bytes that are given or wanted as text.

/**
 * @param {unknown} value
 * @param {string} [encoding]
 * @returns {any}
 */
function decoded(value, encoding) {
  return typeof value === 'string' && encoding && encoding !== 'buffer' ? Buffer.from(value, encoding) : value;
}

/**
 * @param {Buffer} bytes
 * @param {string} [encoding]
 */
function encoded(bytes, encoding) {
  return encoding && encoding !== 'buffer' ? /** @type {any} */ (bytes).toString(encoding) : bytes;
}

module.exports = { decoded, encoded };
