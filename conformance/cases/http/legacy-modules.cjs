// The modules that packages import in passing: http2, and the old names of the parts of http and tls.
const { createHash } = require('crypto');
const http = require('http');
const http2 = require('http2');
const tls = require('tls');

const constants = Object.entries(http2.constants).sort(([a], [b]) => (a < b ? -1 : 1));
console.log(constants.length, createHash('sha1').update(JSON.stringify(constants)).digest('hex'));
console.log(Object.keys(http2).join(), http2.getDefaultSettings());
console.log({} instanceof http2.Http2ServerResponse, http2.Http2ServerRequest.prototype instanceof require('stream').Readable);

console.log(
  require('_http_agent').Agent === http.Agent,
  require('_http_client').ClientRequest === http.ClientRequest,
  require('_http_incoming').IncomingMessage === http.IncomingMessage,
  require('_http_outgoing').OutgoingMessage === http.OutgoingMessage,
  require('_http_server').ServerResponse === http.ServerResponse,
  require('_tls_common').SecureContext === tls.SecureContext,
  require('_tls_wrap').TLSSocket === tls.TLSSocket,
);
const { _checkInvalidHeaderChar, _checkIsHttpToken, methods } = require('_http_common');
console.log(['ok', 'a b', 'a\n', ''].map((text) => [_checkIsHttpToken(text), _checkInvalidHeaderChar(text)]).join(' '));
console.log(methods.length);
