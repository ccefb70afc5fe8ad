// http.Agent: a pool of sockets per origin, and a queue of the requests that wait for one. Lending a socket
// and taking it back are native; making one, and queueing, are here.

const EventEmitter = require('events');
const net = require('net');
const { IS_DEBUGGING, debug } = require('internal/http/common');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('http');
const { onAgentFree, onSocketFree } = binding;
const { flag } = internalBinding('process');
const { checkNumber, checkOneOf } = internalBinding('validate');

/** @type {typeof import('async_hooks').AsyncResource | undefined} */
let AsyncResource;

/** @returns {Http.AgentOptions} */
function globalAgentOptions() {
  const usesProxy = flag('--use-env-proxy') ?? process.env.NODE_USE_ENV_PROXY === '1';
  return { keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv: usesProxy ? process.env : undefined };
}

/** @this {Http.Agent} @param {Http.AgentOptions} [given] */
function Agent(given) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  EventEmitter.call(this);
  // `path` would make net connect to a Unix socket, so a request's own must not show through.
  /** @type {Http.AgentOptions} */
  const options = (this.options = Object.assign(Object.create(null), given, {
    noDelay: given?.noDelay ?? true,
    path: null,
  }));
  const { agentKeepAliveTimeoutBuffer: buffer = NaN, proxyEnv } = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  if (proxyEnv) this._proxy = require('internal/http/proxy').proxyOf(proxyEnv, this.protocol);
  this.keepAlive = options.keepAlive || false;
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
  this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.maxTotalSockets = options.maxTotalSockets === undefined ? Infinity : options.maxTotalSockets;
  checkNumber(this.maxTotalSockets, 'maxTotalSockets', 1);
  this.scheduling = options.scheduling || 'lifo';
  checkOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  this.totalSocketCount = 0;
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  EventEmitter.prototype.on.call(this, 'free', onAgentFree);
}

Agent.defaultMaxSockets = Infinity;

/**
 * The queued request that a vacancy left by the origin `name` goes to: one for that origin, or else one that only the
 * limit on the total was holding back.
 * @param {Http.Agent} agent @param {string} name @returns {Http.Request | undefined}
 */
function nextInLine(agent, name) {
  const starved = agent.requests[name]
    ? name
    : Object.keys(agent.requests).find((other) => !agent.sockets[other]?.length);
  return starved === undefined ? undefined : agent.requests[starved][0];
}

/** @this {Http.ClientSocket} */
function onIdleError() {
  this.removeListener('error', onIdleError).destroy();
  this.emit('agentRemove');
}

/** @this {Http.ClientSocket} */
function onSocketTimeout() {
  const { agent, options } = this._pool;
  if (agent.freeSockets[options._agentKey]?.includes(this)) this.destroy();
}

/** @this {Http.ClientSocket} */
function onSocketClose() {
  const { agent, options } = this._pool;
  agent.totalSocketCount--;
  agent.removeSocket(this, options);
}

/** @this {Http.ClientSocket} */
function onSocketLeave() {
  this.removeListener('free', onSocketFree).removeListener('timeout', onSocketTimeout);
  this.removeListener('close', onSocketClose).removeListener('agentRemove', onSocketLeave);
  onSocketClose.call(this);
}

/** @param {Http.Agent} agent @param {Http.ClientSocket} socket @param {Http.PooledOptions} options */
function adopt(agent, socket, options) {
  (agent.sockets[options._agentKey] ??= []).push(socket);
  agent.totalSocketCount++;
  socket._pool = { agent, options };
  socket.on('free', onSocketFree).on('timeout', onSocketTimeout);
  socket.on('close', onSocketClose).on('agentRemove', onSocketLeave);
  if (agent.listenerCount('keylog') > 0) {
    socket.on('keylog', (/** @type {Buffer} */ line) => agent.emit('keylog', line, socket));
  }
}

const AgentClass = inherit(Agent, EventEmitter, {
  createConnection(...args) {
    return this._proxy?.serves(Object(args[0])) ? this._proxy.connect() : net.createConnection(...args);
  },

  createSocket(req, requested, callback) {
    const wanted = binding.socketOptions(this, req, requested);
    const options = Object.assign(wanted, { _agentKey: this.getName(wanted), encoding: null });
    debug('new socket for', options._agentKey);
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let isSettled = false;
    const settle = (/** @type {Error | null} */ error, /** @type {Http.ClientSocket} */ socket) => {
      if (isSettled) return;
      isSettled = true;
      if (!error) adopt(this, socket, options);
      callback(error, socket);
    };
    const socket = this.createConnection(options, settle);
    if (socket) settle(null, /** @type {Http.ClientSocket} */ (socket));
  },

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  },
});

binding.defineAgent(AgentClass.prototype, {
  connect(agent, req, options) {
    agent.createSocket(req, options, (error, socket) => {
      if (error) req.onSocket(socket, error);
      else binding.assignSocketTo(agent, req, socket);
    });
  },

  enqueue(agent, req, options, name) {
    AsyncResource ??= require('async_hooks').AsyncResource;
    req._waiting = { options, resource: new AsyncResource('QueuedRequest') };
    (agent.requests[name] ??= []).push(req);
  },

  fillVacancy(agent, name, options) {
    const req = nextInLine(agent, name);
    if (!req) return;
    const wanted = req._waiting?.options ?? options;
    const deliver = (/** @type {Error | null} */ error, /** @type {Http.ClientSocket} */ fresh) => {
      if (!error) return void fresh.emit('free');
      binding.unqueue(agent, agent.getName(wanted), req);
      req.onSocket(fresh, error);
    };
    if (req._waiting) req._waiting.resource.runInAsyncScope(() => agent.createSocket(req, wanted, deliver));
    else agent.createSocket(req, wanted, deliver);
  },

  logReuse: IS_DEBUGGING ? (req) => debug('reusing a socket for', req.method, req.path) : undefined,
  onIdleError,
});

module.exports = { Agent: AgentClass, globalAgentOptions };
