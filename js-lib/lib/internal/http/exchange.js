// What can befall a client request on its socket besides an ordinary response, which the binding sees through.
// The listeners are shared by all sockets, and find their request in `socket._httpMessage`.

const { closeAfterWrites, connectionReset, debug } = require('internal/http/common');
const { abort } = require('internal/http/incoming');
const { publish } = require('internal/net/probes');

const binding = internalBinding('http');
const { stopParsing } = binding;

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
function emitResponseTimeout() {
  this._httpMessage?.res?.emit('timeout');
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
    binding.leaveSocket(socket);
    /** @type {Http.Socket} */ (socket)._httpMessage = null;
    socket.readableFlowing = null;
    req.emit(event, res, socket, head);
    binding.emitClose(req);
  },

  abandon(req, socket, failure) {
    require('internal/http/request-extras').abandon(req, socket, failure);
  },

  awaitTimeout(req, listener) {
    req.once('socket', (/** @type {Http.Socket} */ socket) => socket.on('timeout', listener));
  },

  publishResponse: (request, response) => publish('http.client.response.finish', { request, response }),
  closeAfterWrites,
};

binding.defineExchange(handlers, { onClose, onConnect, onData, onDrain, onEnd, onError, emitResponseTimeout });

module.exports = { fail };
