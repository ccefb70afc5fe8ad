// ServerResponse. `writeHead` is native, and a server attaches its responses to their socket natively.

const { headersSent } = require('internal/http/common');
const { OutgoingMessage } = require('internal/http/outgoing');
const { STATUS_CODES } = require('internal/http/status-codes');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('http');
const { nodeError } = internalBinding('errors');

/** @this {Http.Response} @param {Http.Incoming} req @param {Http.ServerOptions} [options] */
function ServerResponse(req, options) {
  OutgoingMessage.call(this, options);
  binding.initResponse(this, req);
}

/** Tells the response on a socket that the socket has closed. @this {Http.Socket} */
function closeResponse() {
  if (this._httpMessage) binding.emitClose(this._httpMessage);
}

const ServerResponseClass = inherit(ServerResponse, OutgoingMessage, {
  statusCode: 200,
  statusMessage: undefined,

  assignSocket(socket) {
    if (socket._httpMessage) throw nodeError('ERR_HTTP_SOCKET_ASSIGNED');
    socket.on('close', closeResponse);
    binding.attachSocket(this, socket);
  },

  detachSocket(socket) {
    socket.removeListener('close', closeResponse);
    socket._httpMessage = null;
    this.socket = null;
  },

  /** Sends a 1xx response ahead of the real one. */
  writeInformation(statusCode, headers, callback) {
    if (this.headersSent) throw headersSent('write');
    return this._writeRaw(require('internal/http/interim').composeInterim(statusCode, headers), 'latin1', callback);
  },

  writeContinue(callback) {
    this.writeInformation(100, undefined, callback);
    this._sent100 = true;
  },

  writeProcessing(callback) {
    this.writeInformation(102, undefined, callback);
  },

  writeEarlyHints(hints, callback) {
    const headers = require('internal/http/interim').hintHeaders(hints);
    if (headers) this.writeInformation(103, headers, callback);
  },

  /** The old name of `writeHead`. */
  writeHeader(statusCode, reason, headers) {
    return this.writeHead(statusCode, reason, headers);
  },
});

binding.defineResponse(ServerResponseClass.prototype, STATUS_CODES);

module.exports = { ServerResponse: ServerResponseClass, closeResponse };
