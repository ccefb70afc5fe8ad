// ServerResponse. `writeHead` is native, and a server attaches its responses to their socket natively.

const { headersSent } = require('internal/http/common');
const { OutgoingMessage } = require('internal/http/outgoing');
const { STATUS_CODES } = require('internal/http/status-codes');
const inherit = require('internal/shared/inherit');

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

  /**
   * Sends a 1xx response ahead of the real one.
   * @param {number} statusCode
   * @param {Record<string, Http.HeaderValue> | unknown[]} [headers]
   * @param {Function} [callback]
   */
  writeInformation(statusCode, headers, callback) {
    if (this.headersSent) throw headersSent('write');
    return this._writeRaw(require('internal/http/interim').composeInterim(statusCode, headers), 'latin1', callback);
  },

  /** @param {Function} [callback] */
  writeContinue(callback) {
    this.writeInformation(100, undefined, callback);
    this._sent100 = true;
  },

  /** @param {Function} [callback] */
  writeProcessing(callback) {
    this.writeInformation(102, undefined, callback);
  },

  /**
   * @param {Record<string, string | string[]>} hints
   * @param {Function} [callback]
   */
  writeEarlyHints(hints, callback) {
    const headers = require('internal/http/interim').hintHeaders(hints);
    if (headers) this.writeInformation(103, headers, callback);
  },

  /** @param {...unknown} args the old name of `writeHead` */
  writeHeader(...args) {
    return this.writeHead(...args);
  },
};

inherit(ServerResponse, OutgoingMessage, members);
binding.defineResponse(ServerResponse.prototype, STATUS_CODES);

module.exports = { ServerResponse, closeResponse };
