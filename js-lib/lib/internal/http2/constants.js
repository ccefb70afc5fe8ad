// `http2.constants`: the numbers of RFC 9113 and nghttp2, and the registered header names, methods and statuses.

const { STATUS_CODES } = require('internal/http/status-codes');

/** @type {Record<string, string | number>} */
const constants = {
  NGHTTP2_ERR_FRAME_SIZE_ERROR: -522,
  NGHTTP2_FLAG_NONE: 0,
  NGHTTP2_FLAG_END_STREAM: 1,
  NGHTTP2_FLAG_END_HEADERS: 4,
  NGHTTP2_FLAG_ACK: 1,
  NGHTTP2_FLAG_PADDED: 8,
  NGHTTP2_FLAG_PRIORITY: 32,
  NGHTTP2_DEFAULT_WEIGHT: 16,
  NGHTTP2_SETTINGS_ENABLE_CONNECT_PROTOCOL: 8,
  DEFAULT_SETTINGS_HEADER_TABLE_SIZE: 4096,
  DEFAULT_SETTINGS_ENABLE_PUSH: 1,
  DEFAULT_SETTINGS_MAX_CONCURRENT_STREAMS: 2 ** 32 - 1,
  DEFAULT_SETTINGS_INITIAL_WINDOW_SIZE: 65535,
  DEFAULT_SETTINGS_MAX_FRAME_SIZE: 16384,
  DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE: 65535,
  DEFAULT_SETTINGS_ENABLE_CONNECT_PROTOCOL: 0,
  MAX_MAX_FRAME_SIZE: 2 ** 24 - 1,
  MIN_MAX_FRAME_SIZE: 16384,
  MAX_INITIAL_WINDOW_SIZE: 2 ** 31 - 1,
  PADDING_STRATEGY_CALLBACK: 1,
};

/** @param {string} text as in `Content-Type` or `Not Found` */
function constantName(text) {
  return text.replace(':', '').replace(/[- ]/g, '_').toUpperCase();
}

/**
 * @param {string} prefix
 * @param {string} words
 * @param {number} [first] the words are numbered from here; without it, each stands for itself
 */
function define(prefix, words, first) {
  words.split(/\s+/).forEach((word, index) => {
    constants[prefix + constantName(word)] = first === undefined ? word : first + index;
  });
}

define('NGHTTP2_SESSION_', 'server client', 0);
define('NGHTTP2_STREAM_STATE_', 'idle open reserved-local reserved-remote half-closed-local half-closed-remote closed', 1);
define('PADDING_STRATEGY_', 'none aligned max', 0);
define(
  'NGHTTP2_SETTINGS_',
  'header-table-size enable-push max-concurrent-streams initial-window-size max-frame-size max-header-list-size',
  1,
);
define(
  'NGHTTP2_',
  `no-error protocol-error internal-error flow-control-error settings-timeout stream-closed frame-size-error
  refused-stream cancel compression-error connect-error enhance-your-calm inadequate-security http-1-1-required`,
  0,
);
define(
  'HTTP2_HEADER_',
  `:authority :method :path :protocol :scheme :status accept accept-charset accept-encoding accept-language accept-ranges
  access-control-allow-credentials access-control-allow-headers access-control-allow-methods access-control-allow-origin
  access-control-expose-headers access-control-max-age access-control-request-headers access-control-request-method age
  allow alt-svc authorization cache-control connection content-disposition content-encoding content-language
  content-length content-location content-md5 content-range content-security-policy content-type cookie date dnt
  early-data etag expect expect-ct expires forwarded from host http2-settings if-match if-modified-since if-none-match
  if-range if-unmodified-since keep-alive last-modified link location max-forwards origin prefer priority
  proxy-authenticate proxy-authorization proxy-connection purpose range referer refresh retry-after server set-cookie
  strict-transport-security te timing-allow-origin tk trailer transfer-encoding upgrade upgrade-insecure-requests
  user-agent vary via warning www-authenticate x-content-type-options x-forwarded-for x-frame-options x-xss-protection`,
);
define(
  'HTTP2_METHOD_',
  `ACL BASELINE-CONTROL BIND CHECKIN CHECKOUT CONNECT COPY DELETE GET HEAD LABEL LINK LOCK MERGE MKACTIVITY MKCALENDAR
  MKCOL MKREDIRECTREF MKWORKSPACE MOVE OPTIONS ORDERPATCH PATCH POST PRI PROPFIND PROPPATCH PUT REBIND REPORT SEARCH TRACE
  UNBIND UNCHECKOUT UNLINK UNLOCK UPDATE UPDATEREDIRECTREF VERSION-CONTROL`,
);
for (const [status, phrase] of Object.entries({ ...STATUS_CODES, 418: 'Teapot' })) {
  constants[`HTTP_STATUS_${constantName(phrase)}`] = Number(status);
}

module.exports = constants;
