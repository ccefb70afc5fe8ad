// One connection to a server. The binding's parser takes an ordinary request from the socket to the 'request' event,
// and its response back; this file handles everything else that can happen. The listeners are shared by all sockets,
// so that an idle connection costs no closures.

const { closeAfterWrites } = require('internal/http/common');
const { abort } = require('internal/http/incoming');
const { closeResponse } = require('internal/http/response');
const { STATUS_CODES } = require('internal/http/status-codes');
const { publish } = require('internal/net/probes');

const binding = internalBinding('http');
const { nodeError } = internalBinding('errors');

/** @type {Record<string, number>} */
const STATUS_FOR_ERROR = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

/** @this {Http.ServerSocket} @param {Buffer} chunk */
function onData(chunk) {
  this._httpParser.execute(chunk);
}

/** @this {Http.ServerSocket} */
function onEnd() {
  const parser = this._httpParser;
  if (!parser.finish()) return;
  const lastResponse = this.server.httpAllowHalfOpen && parser.responses().at(-1);
  if (lastResponse) lastResponse._last = true;
  else this.end();
}

/** @this {Http.ServerSocket} */
function onDrain() {
  this._httpParser.relieve();
  if (this._httpMessage) binding.emitDrain(this._httpMessage);
}

/** @this {Http.ServerSocket} */
function onTimeout() {
  const req = this._httpParser.incoming;
  const heardByRequest = req && !req.complete && req.emit('timeout', this);
  const heardByResponse = this._httpMessage?.emit('timeout', this);
  const heardByServer = this.server.emit('timeout', this);
  if (!heardByRequest && !heardByResponse && !heardByServer) this.destroy();
}

/** @this {Http.ServerSocket} */
function onClose() {
  this._httpParser.requests().forEach(abort);
  release(this);
  closeResponse.call(this);
}

function ignoreError() {}

/** @this {Http.ServerSocket} @param {NodeError} cause */
function onError(cause) {
  if (this.listenerCount('error', ignoreError) === 0) this.removeListener('error', onError).on('error', ignoreError);
  if (this.server.emit('clientError', cause, this)) return;
  // Once part of a response has left, anything more would be read as belonging to it.
  if (this.writable && !this._httpMessage?._headerSent) {
    const status = STATUS_FOR_ERROR[cause.code] ?? 400;
    this.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
  }
  this.destroy(cause);
}

/** @param {Http.ServerSocket} socket */
function timeOut(socket) {
  onError.call(socket, nodeError('ERR_HTTP_REQUEST_TIMEOUT'));
}

/** @returns {never} */
function refuseEncoding() {
  throw nodeError('ERR_HTTP_SOCKET_ENCODING');
}

/** @param {Http.ServerSocket} socket */
function release(socket) {
  socket.server._http?.sockets.delete(socket);
  socket._httpParser.free();
  socket.parser = null;
}

/** @type {Http.ServerHandlers} */
const handlers = {
  onError: (socket, cause) => onError.call(socket, cause),
  onLastResponse: closeAfterWrites,
  wantsUpgrade: ({ server }, req) => req.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(req)),

  onUpgrade(socket, req, head) {
    socket.removeListener('data', onData).removeListener('end', onEnd).removeListener('drain', onDrain);
    socket.removeListener('timeout', onTimeout).removeListener('close', onClose).removeListener('error', onError);
    release(socket);
    const event = req.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (socket.server.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    socket.readableFlowing = null;
    socket.server.emit(event, req, socket, head);
  },

  onMissingHost(socket, req, res) {
    res.writeHead(400, ['Connection', 'close']).end();
  },

  onExcessRequest(socket, req, res) {
    socket.server.emit('dropRequest', req, socket);
    res.writeHead(503).end();
  },

  onExpectation({ server }, req, res) {
    if (!/\b100-continue\b/i.test(req.headers.expect)) {
      if (!server.emit('checkExpectation', req, res)) res.writeHead(417).end();
      return;
    }
    res._expect_continue = true;
    if (server.emit('checkContinue', req, res)) return;
    res.writeContinue();
    server.emit('request', req, res);
  },

  onRequestStart(socket, request, response) {
    publish('http.server.response.created', { request, response });
    publish('http.server.request.start', { request, response, socket, server: socket.server });
  },

  onResponseFinish(socket, request, response) {
    publish('http.server.response.finish', { request, response, socket, server: socket.server });
  },
};

/** Starts serving HTTP on a socket or any other Duplex. @this {Http.Server} @param {Http.ServerSocket} socket */
function serve(socket) {
  const parser = binding.createServerParser(socket, handlers, this, this._http?.messageOptions ?? {});
  socket.server = this;
  socket.parser = socket._httpParser = parser;
  socket.setEncoding = refuseEncoding;
  this._http?.sockets.add(socket);
  if (this.timeout) socket.setTimeout?.(this.timeout);
  socket.on('timeout', onTimeout).on('error', onError).on('end', onEnd).on('close', onClose).on('drain', onDrain);
  socket.on('data', onData);
  parser.consume();
}

module.exports = { serve, timeOut };
