/** @type {Http.Agent | undefined} */
let globalAgent;
/** @type {typeof import('internal/http/request') | undefined} */
let client;

/** @param {Http.ServerOptions | Function} [options] @param {Function} [requestListener] */
function createServer(options, requestListener) {
  return new (require('internal/https/server').Server)(options, requestListener);
}

/** @param {...unknown} args a URL, options and a response listener, each optional @returns {Http.Request} */
function request(...args) {
  client ??= require('internal/http/request');
  const { options, callback } = client.requestArguments(args[0], args[1], args[2]);
  options._defaultAgent = https.globalAgent;
  return new client.ClientRequest(options, callback);
}

/** @param {unknown} [url] @param {unknown} [options] @param {unknown} [listener] */
function get(url, options, listener) {
  const req = request(url, options, listener);
  req.end();
  return req;
}

const https = {
  createServer,
  request,
  get,
  /** @returns {Http.Agent} */
  get globalAgent() {
    return (globalAgent ??= new (require('internal/https/agent').Agent)(
      require('internal/http/agent').globalAgentOptions(),
    ));
  },
  set globalAgent(agent) {
    globalAgent = agent;
  },
};

lazy.values(https, 'internal/https/server', ['Server']);
module.exports = lazy.values(https, 'internal/https/agent', ['Agent']);
