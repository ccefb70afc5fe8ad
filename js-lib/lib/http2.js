// minode does not speak HTTP/2. Many packages import this module whether or not they will use it, so it loads, has its
// constants, and has the classes that they test against. Whatever would need the protocol throws.

const { inherits } = require('internal/util/inherits');
const { missing } = require('internal/shared/unbuilt');

function getDefaultSettings() {
  const { constants } = module.exports;
  return Object.assign(Object.create(null), {
    headerTableSize: constants.DEFAULT_SETTINGS_HEADER_TABLE_SIZE,
    enablePush: true,
    initialWindowSize: constants.DEFAULT_SETTINGS_INITIAL_WINDOW_SIZE,
    maxFrameSize: constants.DEFAULT_SETTINGS_MAX_FRAME_SIZE,
    maxConcurrentStreams: constants.DEFAULT_SETTINGS_MAX_CONCURRENT_STREAMS,
    maxHeaderSize: constants.DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE,
    maxHeaderListSize: constants.DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE,
    enableConnectProtocol: false,
  });
}

const Http2ServerRequest = missing('http2.Http2ServerRequest', 4);
const Http2ServerResponse = missing('http2.Http2ServerResponse', 2);
inherits(Http2ServerRequest, require('internal/stream/readable'));
inherits(Http2ServerResponse, require('internal/stream/legacy'));

module.exports = {
  connect: missing('http2.connect', 3),
  constants: require('internal/http2/constants'),
  createServer: missing('http2.createServer', 2),
  createSecureServer: missing('http2.createSecureServer', 2),
  getDefaultSettings,
  getPackedSettings: missing('http2.getPackedSettings', 1),
  getUnpackedSettings: missing('http2.getUnpackedSettings', 1),
  performServerHandshake: missing('http2.performServerHandshake', 1),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  Http2ServerRequest,
  Http2ServerResponse,
};
