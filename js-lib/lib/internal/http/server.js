// http.Server: its options, and the upkeep of its connections. https.Server shares all of this.

const net = require('net');
const inherit = require('internal/shared/inherit');

const { invalidArgType, outOfRange } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInteger, checkObject } = internalBinding('validate');

const kConnectionsCheckingInterval = Symbol('connectionsCheckingInterval');

/** @param {Http.ServerOptions} options @param {keyof Http.ServerOptions} name @param {number} fallback */
function duration(options, name, fallback) {
  return options[name] === undefined ? fallback : checkInteger(options[name], name, 0);
}

/** @param {Http.ServerOptions} options @param {keyof Http.ServerOptions} name @param {boolean} fallback */
function toggle(options, name, fallback) {
  return options[name] === undefined ? fallback : checkBoolean(options[name], `options.${name}`);
}

/** @this {Http.Server} */
function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

/**
 * Splits a server constructor's arguments into its options and its request listener.
 * @param {unknown} options @param {Function} [listener] @returns {[Http.ServerOptions, Function | undefined]}
 */
function serverArguments(options, listener) {
  if (typeof options === 'function') return [{}, options];
  if (options === undefined || options === null) return [{}, listener];
  if (typeof options !== 'object' || Array.isArray(options)) throw invalidArgType('options', 'object', options);
  return [options, listener];
}

/**
 * Makes a net or TLS server speak HTTP on the sockets that it emits as `event`.
 * @param {Http.Server} server @param {string} event @param {Http.ServerOptions} options
 * @param {Function} [requestListener]
 */
function serveHttp(server, event, options, requestListener) {
  checkObject(options, 'options');
  internalBinding('http').adoptParserOptions(server, options);
  server.requestTimeout = duration(options, 'requestTimeout', 300_000);
  server.headersTimeout = duration(options, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.keepAliveTimeout = duration(options, 'keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration(options, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(options, 'connectionsCheckingInterval', 30_000);
  server.requireHostHeader = toggle(options, 'requireHostHeader', true);
  server.rejectNonStandardBodyWrites = toggle(options, 'rejectNonStandardBodyWrites', false);
  server.shouldUpgradeCallback = options.shouldUpgradeCallback === undefined ? hasUpgradeListener : options.shouldUpgradeCallback;
  checkFunction(server.shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  const messageOptions = {
    IncomingMessage: options.IncomingMessage,
    ServerResponse: options.ServerResponse,
    highWaterMark: options.highWaterMark,
    httpValidation: options.httpValidation,
    insecureHTTPParser: options.insecureHTTPParser,
    optimizeEmptyRequests: toggle(options, 'optimizeEmptyRequests', false),
    rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
    uniqueHeaders: options.uniqueHeaders,
  };
  Object.defineProperty(server, '_http', { value: { sockets: new Set(), messageOptions }, writable: true });
  if (requestListener) server.on('request', requestListener);
  server.on(event, _connectionListener);
  server.on('listening', startSweeping);
}

/**
 * Messages, streams and sockets are not compiled until the first connection.
 * @this {Http.Server} @param {Http.ServerSocket} socket
 */
function _connectionListener(socket) {
  require('internal/http/connection').serve.call(this, socket);
}

/** @param {Http.Server} server */
function socketsOf(server) {
  return [...(server._http?.sockets ?? [])];
}

/** @param {Http.Server} server */
function stopSweeping(server) {
  clearInterval(/** @type {TimerHandle | undefined} */ (server[kConnectionsCheckingInterval]));
}

/** @this {Http.Server} */
function startSweeping() {
  stopSweeping(this);
  this[kConnectionsCheckingInterval] = setInterval(sweep, this.connectionsCheckingInterval, this).unref();
}

/** Ends the connections whose request is taking too long to arrive. @param {Http.Server} server */
function sweep(server) {
  for (const socket of socketsOf(server)) {
    const isLate = socket.parser?.expire(server.headersTimeout, server.requestTimeout);
    if (isLate) require('internal/http/connection').timeOut(socket);
  }
}

/** Answers for a request listener whose promise was rejected. @param {Http.Response} res */
function answerRejection(res) {
  if (res.headersSent) {
    res.destroy();
    return;
  }
  // The headers set so far describe a response that is not going to be sent.
  for (const name of res.getHeaderNames()) res.removeHeader(name);
  res.statusCode = 500;
  res.end(require('internal/http/status-codes').STATUS_CODES[500]);
}

/**
 * The methods of an HTTP server built on `Base`.
 * @param {{ prototype: Net.Server }} Base `net.Server` or `tls.Server`
 * @returns {Partial<Http.Server> & ThisType<Http.Server>}
 */
function serverMembers(Base) {
  return {
    close(callback) {
      this.closeIdleConnections();
      stopSweeping(this);
      Base.prototype.close.call(this, callback);
      return this;
    },

    closeAllConnections() {
      for (const socket of socketsOf(this)) socket.destroy();
    },

    closeIdleConnections() {
      for (const socket of socketsOf(this)) {
        const isAnswering = socket._httpMessage && !socket._httpMessage.finished;
        if (!isAnswering && socket.parser?.isIdle()) socket.destroy();
      }
    },

    setTimeout(msecs, callback) {
      this.timeout = msecs;
      if (callback) this.on('timeout', callback);
      return this;
    },

    _onRejection(error, event, args) {
      if (event === 'request') answerRejection(/** @type {Http.Response} */ (/** @type {Emitter} */ (args[1])));
      else Base.prototype._onRejection.call(this, error, event, args);
    },
  };
}

/** @this {Http.Server} @param {Http.ServerOptions | Function} [optionsOrListener] @param {Function} [listener] */
function Server(optionsOrListener, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [optionsOrListener, listener]);
  const [options, requestListener] = serverArguments(optionsOrListener, listener);
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  net.Server.call(this, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
  serveHttp(this, 'connection', options, requestListener);
}

module.exports = {
  Server: inherit(Server, net.Server, serverMembers(net.Server)),
  _connectionListener,
  kConnectionsCheckingInterval,
  serveHttp,
  serverArguments,
  serverMembers,
};
