const http = require('http');

/** Parsers here belong to their connection, so there is no class of them and no pool. */
function HTTPParser() {
  throw internalBinding('errors').notBuilt('HTTPParser');
}

module.exports = {
  _checkInvalidHeaderChar: (/** @type {unknown} */ value) => !http.isValidHeaderValue(`${value}`),
  _checkIsHttpToken: (/** @type {unknown} */ value) => http.isValidHeaderName(`${value}`),
  chunkExpression: /\bchunked\b/i,
  continueExpression: /\b100-continue\b/i,
  CRLF: '\r\n',
  methods: [...http.METHODS],
  HTTPParser,
};
