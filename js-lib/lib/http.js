const binding = internalBinding('http');

/** @type {Http.Agent | undefined} */
let globalAgent;
/** @type {typeof import('internal/http/request').ClientRequest | undefined} */
let ClientRequest;

/** @param {Http.ServerOptions | Function} [options] @param {Function} [requestListener] */
function createServer(options, requestListener) {
  const { Server } = require('internal/http/server');
  return new Server(options, requestListener);
}

/**
 * Each argument is optional.
 * @param {unknown} [url] @param {unknown} [options] @param {unknown} [listener] hears the response
 * @returns {Http.Request}
 */
function request(url, options, listener) {
  ClientRequest ??= require('internal/http/request').ClientRequest;
  return new ClientRequest(url, options, listener);
}

/** @type {typeof request} */
function get(url, options, listener) {
  const req = request(url, options, listener);
  req.end();
  return req;
}

/** Parsers are not pooled here, so every limit is already kept. @param {number} limit */
function setMaxIdleHTTPParsers(limit) {
  internalBinding('validate').checkInteger(limit, 'max', 1);
}

const http = {
  METHODS: binding.methods(),
  createServer,
  request,
  get,
  validateHeaderName: binding.validateHeaderName,
  validateHeaderValue: binding.validateHeaderValue,
  isValidHeaderName: binding.isValidHeaderName,
  isValidHeaderValue: binding.isValidHeaderValue,
  setMaxIdleHTTPParsers,
  get maxHeaderSize() {
    return require('internal/http/common').MAX_HEADER_SIZE;
  },
  /** @returns {Http.Agent} */
  get globalAgent() {
    if (globalAgent) return globalAgent;
    const { Agent, globalAgentOptions } = require('internal/http/agent');
    return (globalAgent = new Agent(globalAgentOptions()));
  },
  set globalAgent(agent) {
    globalAgent = agent;
  },
};

lazy.values(http, 'internal/http/status-codes', ['STATUS_CODES']);
lazy.values(http, 'internal/http/request', ['ClientRequest']);
lazy.values(http, 'internal/http/incoming', ['IncomingMessage']);
lazy.values(http, 'internal/http/outgoing', ['OutgoingMessage']);
lazy.values(http, 'internal/http/server', ['Server']);
lazy.values(http, 'internal/http/response', ['ServerResponse']);
lazy.functions(http, 'internal/http/server', ['_connectionListener']);
for (const name of ['WebSocket', 'CloseEvent', 'MessageEvent']) {
  Object.defineProperty(http, name, { get: () => Reflect.get(globalThis, name), enumerable: true, configurable: true });
}
lazy.functions(http, 'internal/http/proxy', ['setGlobalProxyFromEnv']);
module.exports = lazy.values(http, 'internal/http/agent', ['Agent']);
