// ServerResponse. `writeHead` is native, and a server attaches its responses to their socket natively.

const { OutgoingMessage } = require('internal/http/outgoing');
const { STATUS_CODES } = require('internal/http/status-codes');
const { inherit } = require('internal/net/arguments');

const binding = internalBinding('http');
const { error } = internalBinding('errors');

/**
 * @constructor
 * @this {Http.Outgoing}
 * @param {Http.Incoming} req
 * @param {Http.ServerOptions} [options]
 */
function ServerResponse(req, options) {
  OutgoingMessage.call(this, options);
  binding.initResponse(this, req);
}

/**
 * Tells the response on a socket that the socket has closed.
 * @this {Http.Socket}
 */
function closeResponse() {
  if (this._httpMessage) binding.emitClose(this._httpMessage);
}

/** @type {ThisType<Http.Outgoing> & Record<string, unknown>} */
const members = {
  statusCode: 200,
  statusMessage: undefined,

  /** @param {Http.Socket} socket */
  assignSocket(socket) {
    if (socket._httpMessage) throw error('ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    socket.on('close', closeResponse);
    binding.attachSocket(this, socket);
  },

  /** @param {Http.Socket} socket */
  detachSocket(socket) {
    socket.removeListener('close', closeResponse);
    socket._httpMessage = null;
    this.socket = null;
  },

  /** @param {Function} [callback] */
  writeContinue(callback) {
    this._writeRaw('HTTP/1.1 100 Continue\r\n\r\n', 'latin1', callback);
    this._sent100 = true;
  },

  /** @param {Function} [callback] */
  writeProcessing(callback) {
    this._writeRaw('HTTP/1.1 102 Processing\r\n\r\n', 'latin1', callback);
  },

  /**
   * @param {Record<string, string | string[]>} hints
   * @param {Function} [callback]
   */
  writeEarlyHints(hints, callback) {
    const head = require('internal/http/early-hints').composeEarlyHints(hints);
    if (head) this._writeRaw(head, 'latin1', callback);
  },
};

inherit(ServerResponse, OutgoingMessage, members);
binding.defineResponse(ServerResponse.prototype, STATUS_CODES);

module.exports = { ServerResponse, closeResponse };
