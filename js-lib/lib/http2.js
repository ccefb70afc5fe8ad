// minode does not speak HTTP/2. Many packages import this module whether or not they will use it, so it loads, has its
// constants, and has the classes that they test against. Whatever would need the protocol throws.

const { inherits } = require('internal/util/inherits');

const { notBuilt } = internalBinding('errors');

/**
 * @param {string} name
 * @param {number} length
 */
function missing(name, length) {
  function refuse() {
    throw notBuilt(`http2.${name}`);
  }
  return Object.defineProperties(refuse, { name: { value: name }, length: { value: length } });
}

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

const Http2ServerRequest = missing('Http2ServerRequest', 4);
const Http2ServerResponse = missing('Http2ServerResponse', 2);
inherits(Http2ServerRequest, require('internal/stream/readable'));
inherits(Http2ServerResponse, require('internal/stream/legacy'));

module.exports = {
  connect: missing('connect', 3),
  constants: require('internal/http2/constants'),
  createServer: missing('createServer', 2),
  createSecureServer: missing('createSecureServer', 2),
  getDefaultSettings,
  getPackedSettings: missing('getPackedSettings', 1),
  getUnpackedSettings: missing('getUnpackedSettings', 1),
  performServerHandshake: missing('performServerHandshake', 1),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  Http2ServerRequest,
  Http2ServerResponse,
};
