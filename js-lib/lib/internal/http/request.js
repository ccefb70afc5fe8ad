// ClientRequest: from the arguments of `http.request` to a head and the search for a socket. What happens on the socket
// is in exchange.js.

const http = require('http');
const { adoptParserOptions } = require('internal/http/common');
const { beginExchange, watchTimeout } = require('internal/http/exchange');
const { OutgoingMessage, withSocket } = require('internal/http/outgoing');
const { timerDuration } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('http');
const { invalidArgType, nodeError } = internalBinding('errors');
const { diagnosticsActive } = internalBinding('events');
const { checkString } = internalBinding('validate');
const examination = internalBinding('examination');

/** Requests with these methods are assumed to have no body unless their headers say so. */
const BODILESS_METHODS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT'];

/**
 * Whether `value` is a WHATWG URL, as opposed to options or the result of `url.parse`.
 * @param {Partial<URL> & { auth?: unknown, path?: unknown }} value
 */
function isUrl(value) {
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

/**
 * Merges `(url?, options?, callback?)` into a fresh options object and the callback.
 * @param {unknown} first @param {unknown} second @param {unknown} third
 * @returns {{ options: Http.RequestOptions, callback: unknown }}
 */
function requestArguments(first, second, third) {
  const url = typeof first === 'string' ? new URL(first) : /** @type {URL} */ (first);
  if (isUrl(url)) {
    const options = require('internal/url/http_options').urlToHttpOptions(url);
    if (typeof second === 'function') return { options, callback: second };
    return { options: Object.assign(options, second), callback: third };
  }
  if (typeof first === 'function') return { options: {}, callback: first };
  return { options: { ...Object(first) }, callback: second };
}

/** @param {Http.RequestOptions} options @param {Http.Agent} defaultAgent @returns {Http.Agent | undefined} */
function chooseAgent({ agent, createConnection }, defaultAgent) {
  if (agent === false) return Reflect.construct(defaultAgent.constructor, []);
  if (agent === undefined || agent === null) return typeof createConnection === 'function' ? undefined : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/** @param {Http.RequestOptions} options @param {'host' | 'hostname'} name @returns {string | undefined} */
function hostOption(options, name) {
  const value = options[name] ?? undefined;
  if (value === undefined || typeof value === 'string') return value;
  throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], value);
}

/** @param {Http.RequestOptions} options */
function methodOption({ method }) {
  if (method === undefined || method === null || method === '') return 'GET';
  checkString(method, 'options.method');
  binding.validateHeaderName(method, 'Method');
  return method.toUpperCase();
}

/** @param {string} host @param {number | string | undefined} port @param {number | undefined} defaultPort */
function hostHeader(host, port, defaultPort) {
  const isBareIPv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  const name = isBareIPv6 ? `[${host}]` : host;
  return Number(port) === defaultPort ? name : `${name}:${port}`;
}

/** @param {Http.Request} req @param {Http.RequestOptions} options @param {number | undefined} defaultPort */
function setInitialHeaders(req, options, defaultPort) {
  const { headers, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) req._removedConnection = req._removedContLen = req._removedTE = true;
  const proxy = req.protocol === 'http:' && req.agent?._proxy;
  const extra = proxy && proxy.serves(options) && proxy.readdress(req, options);
  if (Array.isArray(headers)) {
    req._storeHeader(requestLine(req), extra ? [...headers.flat(), ...extra.flat()] : headers);
    return;
  }
  if (headers) Object.keys(headers).forEach((name) => req.setHeader(name, headers[name]));
  if (setHost && !req.getHeader('host')) req.setHeader('Host', hostHeader(req.host, options.port, defaultPort));
  if (options.auth && !req.getHeader('authorization')) {
    req.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
  }
  if (extra) extra.forEach(([name, value]) => req.setHeader(name, value));
  if (req.getHeader('expect')) req._implicitHeader();
}

/** @param {Http.Request} req */
function requestLine(req) {
  return `${req.method} ${req.path} HTTP/1.1\r\n`;
}

/** @this {Http.Request} @param {unknown} [url] @param {unknown} [given] the options @param {unknown} [listener] */
function ClientRequest(url, given, listener) {
  const { options, callback } = requestArguments(url, given, listener);
  const { signal } = options;
  // The signal is the request's. A socket, which may outlive the request, must not get it.
  if (signal) delete options.signal;
  OutgoingMessage.call(this, options);
  const defaultAgent = options._defaultAgent || http.globalAgent;
  const agent = (this.agent = chooseAgent(options, defaultAgent));

  this.path = options.path || '/';
  this.protocol = options.protocol || defaultAgent.protocol;
  const expectedProtocol = agent?.protocol || defaultAgent.protocol;
  if (this.protocol !== expectedProtocol) {
    throw nodeError('ERR_INVALID_PROTOCOL', this.protocol, expectedProtocol);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  this.host = options.host = hostOption(options, 'hostname') || hostOption(options, 'host') || 'localhost';
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) this.timeout = timerDuration(options.timeout, 'timeout');
  this.method = methodOption(options);
  adoptParserOptions(this, options);

  this.useChunkedEncodingByDefault = !BODILESS_METHODS.includes(this.method);
  // Without keep-alive, a connection is still worth keeping when other requests may be queued for it.
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  this._last = !this.shouldKeepAlive;
  this._pooled = Boolean(agent);
  setInitialHeaders(this, options, defaultPort);

  if (signal) require('internal/http/request-extras').destroyOnAbort(this, signal);
  if (callback) this.once('response', /** @type {Function} */ (callback));
  if (examination.isObserving) examination.watch(this, require('internal/shared/probes').response);
  if (agent) agent.addRequest(this, options);
  else require('internal/http/request-extras').connectWithoutAgent(this, options);
  if (diagnosticsActive()) require('internal/http/request-extras').publishProgress(this);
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

  /** @returns {Http.Request['_path']} */
  get path() {
    return this._path;
  },
  set path(path) {
    if (!binding.isRequestTarget(String(path))) throw nodeError('ERR_UNESCAPED_CHARACTERS');
    this._path = String(path);
  },
  /** @returns {Http.Request['_ended']} */
  get _ended() {
    return Boolean(this.res?.readableEnded);
  },

  _implicitHeader() {
    this._storeHeader(requestLine(this));
  },

  /** Called by an agent with the socket that it found, or the reason that it found none. */
  onSocket(socket, cause) {
    process.nextTick(beginExchange, this, socket, cause);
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
    watchTimeout(this);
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

module.exports = { ClientRequest: ClientRequestClass, requestArguments };
