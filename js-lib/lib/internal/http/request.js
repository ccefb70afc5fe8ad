// ClientRequest. The binding takes it from its arguments to a socket; what can go wrong there is in exchange.js.

const http = require('http');
require('internal/http/exchange');
const { OutgoingMessage, withSocket } = require('internal/http/outgoing');
const { timerDuration } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('http');
const { initRequest } = binding;

/** @this {Http.Request} @param {unknown} [url] @param {unknown} [options] @param {unknown} [listener] */
function ClientRequest(url, options, listener) {
  initRequest(this, url, options, listener);
}

/**
 * Calls `action` with a request's socket once that is connected.
 * @param {Http.Request} req @param {(socket: Http.Socket) => void} action
 */
function whenConnected(req, action) {
  withSocket(req, (socket) => {
    if (socket.connecting) socket.once('connect', () => action(socket));
    else action(socket);
  });
}

const ClientRequestClass = inherit(ClientRequest, OutgoingMessage, {
  aborted: false,
  maxHeadersCount: null,
  parser: null,
  res: null,
  reusedSocket: false,
  timeoutCb: null,
  upgradeOrConnect: false,

  /** @returns {Http.Request['_ended']} */
  get _ended() {
    return Boolean(this.res?.readableEnded);
  },

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  destroy(cause) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.res?._dump();
    if (this.socket) this.socket.destroy(cause);
    else if (cause) this.errored = cause;
    return this;
  },

  setTimeout(msecs, callback) {
    if (this._ended) return this;
    const duration = timerDuration(msecs, 'msecs');
    binding.watchTimeout(this);
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(duration));
    return this;
  },

  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  setNoDelay(noDelay) {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  },

  setSocketKeepAlive(enable, initialDelay) {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  },
});

binding.defineUrlMaker((text) => new URL(text));
binding.defineRequest(ClientRequestClass.prototype, http, {
  basicCredentials: (auth) => `Basic ${Buffer.from(auth).toString('base64')}`,
  connectWithoutAgent: (req, options) => require('internal/http/request-extras').connectWithoutAgent(req, options),
  destroyOnAbort: (req, signal) => require('internal/http/request-extras').destroyOnAbort(req, signal),
  examine: (req) => internalBinding('examination').watch(req, require('internal/shared/probes').response),
  publishProgress: (req) => require('internal/http/request-extras').publishProgress(req),
  timerDuration,
});

module.exports = { ClientRequest: ClientRequestClass, requestArguments: binding.requestArguments };
