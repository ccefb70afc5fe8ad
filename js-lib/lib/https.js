/** @type {Http.Agent | undefined} */
let globalAgent;

/**
 * @param {Tls.Options | Function} [options]
 * @param {Function} [requestListener]
 */
function createServer(options, requestListener) {
  return require('internal/https/server').Server(options, requestListener);
}

/**
 * @param {...unknown} args a URL, options and a response listener, each optional
 * @returns {Http.Request}
 */
function request(...args) {
  const { ClientRequest, requestArguments } = require('internal/http/request');
  const { options, callback } = requestArguments(args[0], args[1], args[2]);
  options._defaultAgent = module.exports.globalAgent;
  return new ClientRequest(options, callback);
}

/** @param {...unknown} args as for `request` */
function get(...args) {
  const req = request(...args);
  req.end();
  return req;
}

module.exports = {
  createServer,
  request,
  get,
  get globalAgent() {
    return (globalAgent ??= require('internal/https/agent').Agent(require('internal/http/agent').GLOBAL_AGENT_OPTIONS));
  },
  set globalAgent(agent) {
    globalAgent = agent;
  },
};

lazy.values(module.exports, 'internal/https/agent', ['Agent']);
lazy.values(module.exports, 'internal/https/server', ['Server']);
