// What only some client requests need, kept apart so that an ordinary one does not pay to compile it.

const { connectionReset } = require('internal/http/common');
const { fail } = require('internal/http/exchange');
const { publish } = require('internal/net/probes');

const binding = internalBinding('http');
const { abortError } = internalBinding('errors');
const { checkAbortSignal } = internalBinding('validate');

/** @param {Http.Request} req @param {AbortSignal} signal */
function destroyOnAbort(req, signal) {
  checkAbortSignal(signal, 'signal');
  const onAbort = () => req.destroy(abortError(signal.reason));
  if (signal.aborted) {
    onAbort();
    return;
  }
  signal.addEventListener('abort', onAbort, { once: true });
  req.once('close', () => signal.removeEventListener('abort', onAbort));
}

/**
 * Gets a socket from the `createConnection` option, which may return it, call back with it, or both.
 * @param {Http.Request} req @param {Http.RequestOptions} options
 */
function connectWithoutAgent(req, options) {
  let isSettled = false;
  const settle = (/** @type {unknown} */ cause, /** @type {Http.ClientSocket | undefined} */ socket) => {
    if (isSettled) return;
    isSettled = true;
    if (cause) process.nextTick(fail, req, cause);
    else req.onSocket(socket);
  };
  try {
    const socket = options.createConnection?.({ ...options, path: options.socketPath }, settle);
    if (socket) settle(null, /** @type {Http.ClientSocket} */ (socket));
  } catch (cause) {
    settle(cause, undefined);
  }
}

/** @param {Http.Request} request */
function publishProgress(request) {
  publish('http.client.request.created', { request });
  request.once('prefinish', () => publish('http.client.request.start', { request }));
}

/** Closes a request that never got to use a socket. @param {Http.Request} req @param {unknown} cause */
function closeUnsent(req, cause) {
  if (cause || !req.aborted) fail(req, cause ?? connectionReset('socket hang up'));
  binding.emitClose(req);
}

/**
 * Disposes of the socket, if any, that was found for a request which can no longer use it.
 * @param {Http.Request} req @param {Http.ClientSocket | undefined} socket @param {Error | undefined} failure
 */
function abandon(req, socket, failure) {
  const cause = failure ?? req.errored;
  const isReusable = socket && req.agent && !failure && !socket.destroyed;
  req.destroyed = true;
  if (!socket || isReusable) {
    socket?.emit('free');
    closeUnsent(req, cause);
    return;
  }
  socket.destroy(cause);
  require('internal/stream/finished')(socket, (/** @type {NodeError | null | undefined} */ error) => {
    closeUnsent(req, error && error.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? error : cause);
  });
}

/** Reports a 1xx response. @param {Http.Request} req @param {Http.Incoming} res */
function inform(req, res) {
  const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = res;
  if (statusCode === 100) req.emit('continue');
  const information = {
    statusCode,
    statusMessage,
    httpVersion,
    httpVersionMajor,
    httpVersionMinor,
    headers,
    rawHeaders,
  };
  req.emit('information', information);
}

module.exports = { abandon, connectWithoutAgent, destroyOnAbort, inform, publishProgress };
