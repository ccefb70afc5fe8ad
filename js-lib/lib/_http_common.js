const http = require('http');

module.exports = {
  _checkInvalidHeaderChar: (/** @type {unknown} */ value) => !http.isValidHeaderValue(`${value}`),
  _checkIsHttpToken: (/** @type {unknown} */ value) => http.isValidHeaderName(`${value}`),
  chunkExpression: /\bchunked\b/i,
  continueExpression: /\b100-continue\b/i,
  CRLF: '\r\n',
};
lazy.values(module.exports, 'internal/http/standalone-parser', ['HTTPParser', 'methods']);
