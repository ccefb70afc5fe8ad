// A client request's time on its socket: from getting it, through the response, to closing it or handing it back.
// The listeners are shared by all sockets, and find their request in `socket._httpMessage`.

const { closeAfterWrites, connectionReset, debug, parserOptions } = require('internal/http/common');
const { abort } = require('internal/http/incoming');
const { withSocket } = require('internal/http/outgoing');
const { publish } = require('internal/net/probes');

const binding = internalBinding('http');
const { diagnosticsActive } = internalBinding('events');

/** @param {Http.Request} req @param {unknown} error */
function fail(req, error) {
  debug(req.method, req.path, 'failed:', error);
  publish('http.client.request.error', { request: req, error });
  req.emit('error', error);
}

/**
 * Reports the first thing that goes wrong with a socket; its closing is then no further news.
 * @param {Http.ClientSocket} socket @param {Error} error
 */
function failOnSocket(socket, error) {
  socket._hadError = true;
  if (socket._httpMessage) fail(socket._httpMessage, error);
}

/** @param {Http.ClientSocket} socket */
function reportHangUp(socket) {
  if (!socket._httpMessage?.res && !socket._hadError) failOnSocket(socket, connectionReset('socket hang up'));
}

/**
 * Takes the parser off a socket.
 * @param {Http.ClientSocket} socket
 * @param {boolean} atEnd no more input will come, which completes a body that has no length
 */
function stopParsing(socket, atEnd) {
  const { parser } = socket;
  if (!parser) return;
  if (atEnd) parser.finish();
  parser.free();
  socket.parser = null;
  if (socket._httpMessage) socket._httpMessage.parser = null;
  socket.removeListener('data', onData).removeListener('end', onEnd).removeListener('connect', onConnect);
}

/** @this {Http.ClientSocket} @param {Buffer} chunk */
function onData(chunk) {
  this.parser?.execute(chunk);
}

/** @this {Http.ClientSocket} */
function onConnect() {
  this.parser?.consume();
}

/** @this {Http.ClientSocket} */
function onDrain() {
  if (this._httpMessage) binding.emitDrain(this._httpMessage);
}

/** @this {Http.ClientSocket} */
function onEnd() {
  reportHangUp(this);
  stopParsing(this, true);
  this.destroy();
}

/** @this {Http.ClientSocket} @param {Error} error */
function onError(error) {
  failOnSocket(this, error);
  stopParsing(this, true);
}

/** @this {Http.BusySocket} */
function onClose() {
  const req = this._httpMessage;
  const { res } = req;
  req.destroyed = true;
  if (res && !res.complete) abort(res);
  reportHangUp(this);
  binding.emitClose(req);
  stopParsing(this, true);
}

/** @this {Http.ClientSocket} */
function emitRequestTimeout() {
  this._httpMessage?.emit('timeout');
}

/** @this {Http.ClientSocket} */
function emitResponseTimeout() {
  this._httpMessage?.res?.emit('timeout');
}

/** Passes the socket's next 'timeout' on to the request. @param {Http.Request} req */
function watchTimeout(req) {
  if (req.timeoutCb) return;
  req.timeoutCb = emitRequestTimeout;
  withSocket(req, (socket) => socket.once('timeout', emitRequestTimeout));
}

/** @param {Http.ClientSocket} socket */
function removeListeners(socket) {
  socket.removeListener('close', onClose).removeListener('error', onError).removeListener('drain', onDrain);
  socket.removeListener('timeout', emitRequestTimeout);
}

/** @param {Http.Request} req @param {Http.ClientSocket} socket */
function handBack(req, socket) {
  binding.emitClose(req);
  socket.emit('free');
}

/** Frees the socket for another request once both messages are over, whichever ends last. @param {Http.Request} req */
function releaseIfDone(req) {
  const { res, socket } = req;
  if (req.closed || !socket || !res?.socket || !req.writableFinished || !res.readableEnded || res.aborted) return;
  if (req.timeoutCb) socket.setTimeout(0);
  req.timeoutCb = null;
  stopParsing(socket, false);
  removeListeners(socket);
  req.destroyed = true;
  res.socket = null;
  // A tick later, so that the other listeners of the response's 'end' run first.
  process.nextTick(handBack, req, socket);
}

/** @this {Http.Request} */
function onRequestFinish() {
  if (this.shouldKeepAlive) releaseIfDone(this);
}

/** @this {Http.Incoming} */
function onResponseEnd() {
  const { req } = this;
  const { socket } = req;
  if (!socket) return;
  socket.removeListener('timeout', emitRequestTimeout).removeListener('timeout', emitResponseTimeout);
  if (req.shouldKeepAlive) releaseIfDone(req);
  else if (socket.writable) closeAfterWrites(socket);
}

/** @type {Http.ClientHandlers} */
const handlers = {
  onError(socket, error) {
    stopParsing(socket, false);
    socket.destroy();
    failOnSocket(socket, error);
  },

  onInformation(socket, res) {
    require('internal/http/request-extras').inform(socket._httpMessage, res);
  },

  onResponse(socket, res, keepAlive) {
    const req = socket._httpMessage;
    req.res = res;
    res.req = req;
    req.shouldKeepAlive &&= keepAlive;
    if (diagnosticsActive()) publish('http.client.response.finish', { request: req, response: res });
    res.on('end', onResponseEnd);
    req.on('finish', onRequestFinish);
    socket.on('timeout', emitResponseTimeout);
    if (req.aborted || !req.emit('response', res)) res._dump();
  },

  onComplete: (socket) => stopParsing(socket, false),

  onUpgrade(socket, res, head) {
    const req = socket._httpMessage;
    const event = req.method === 'CONNECT' ? 'connect' : 'upgrade';
    req.res = res;
    stopParsing(socket, false);
    if (req.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    req.upgradeOrConnect = true;
    socket.emit('agentRemove');
    removeListeners(socket);
    /** @type {Http.Socket} */ (socket)._httpMessage = null;
    socket.readableFlowing = null;
    req.emit(event, res, socket, head);
    binding.emitClose(req);
  },
};

/**
 * @param {Http.Request} req @param {Http.ClientSocket | undefined} socket
 * @param {Error} [failure] why there is no usable socket
 */
function beginExchange(req, socket, failure) {
  if (failure || !socket || req.destroyed) {
    require('internal/http/request-extras').abandon(req, socket, failure);
    return;
  }
  const parser = binding.createClientParser(socket, handlers, parserOptions(req), req.method);
  socket.parser = req.parser = parser;
  req.socket = socket;
  socket.on('error', onError).on('data', onData).on('end', onEnd).on('close', onClose).on('drain', onDrain);
  // A socket that is still connecting may yet change its handle.
  if (socket.connecting) socket.once('connect', onConnect);
  else parser.consume();
  if (req.timeout !== undefined || req.agent?.options?.timeout) watchTimeout(req);
  binding.attachSocket(req, socket);
}

module.exports = { beginExchange, fail, watchTimeout };
