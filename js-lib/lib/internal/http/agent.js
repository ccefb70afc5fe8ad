// http.Agent: a pool of sockets per origin, and a queue of the requests that wait for one.

const EventEmitter = require('events');
const net = require('net');
const { debug } = require('internal/http/common');
const inherit = require('internal/shared/inherit');

const { flag } = internalBinding('process');
const { checkNumber, checkOneOf, checkString } = internalBinding('validate');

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
 * Takes `item` out of one of an agent's lists. A list that is left empty is dropped.
 * @template T @param {Record<string, T[]>} lists @param {string} name @param {T} item
 */
function unlist(lists, name, item) {
  const list = lists[name];
  const index = list ? list.indexOf(item) : -1;
  if (index < 0) return;
  if (list.length === 1) delete lists[name];
  else if (index === 0) list.shift();
  else list.splice(index, 1);
}

/**
 * The name that TLS should ask for: that of the Host header, unless it is an address.
 * @param {Http.Request} req @param {string | undefined} host
 */
function serverName(req, host) {
  const header = checkString(req.getHeader('host') || '', 'options.headers.host');
  const isBracketed = header && header.startsWith('[') && header.includes(']');
  const name = isBracketed ? header.slice(1, header.indexOf(']')) : header ? header.split(':')[0] : host;
  return net.isIP(name) ? '' : name;
}

/**
 * The options that a socket for `req` is made with. The agent's own win.
 * @param {Http.Agent} agent @param {Http.Request} req @param {Http.RequestOptions} requested
 * @returns {Http.RequestOptions}
 */
function socketOptions(agent, req, requested) {
  const options = { ...requested, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverName(req, options.host);
  return options;
}

/** @param {Http.Agent} agent @param {Http.Request} req @param {Http.ClientSocket} socket */
function assign(agent, req, socket) {
  req.onSocket(socket);
  if (req.timeout !== undefined && req.timeout !== (agent.options.timeout || 0)) socket.setTimeout(req.timeout);
}

/** @param {Http.Agent} agent @param {string} name @returns {Http.ClientSocket | undefined} */
function takeFreeSocket(agent, name) {
  const free = agent.freeSockets[name] ?? [];
  while (free.length > 0) {
    const socket = agent.scheduling === 'fifo' ? free.shift() : free.pop();
    if (free.length === 0) delete agent.freeSockets[name];
    if (!socket || socket.destroyed) continue;
    if (socket._handle?.hasUnreadInput?.()) {
      socket.destroy();
      continue;
    }
    socket._handle?.expectSilence?.(false);
    return socket;
  }
  return undefined;
}

/**
 * Gives a socket that has finished a request to the next in line, keeps it for later, or closes it.
 * @this {Http.Agent} @param {Http.ClientSocket} socket @param {Http.RequestOptions} options
 */
function onAgentFree(socket, options) {
  const name = options._agentKey ?? this.getName(options);
  const next = this.requests[name]?.[0];
  // Bytes beyond the response would be taken for the next one.
  const isUsable = socket.writable && !(socket.readableLength > 0);
  if (isUsable && next) {
    unlist(this.requests, name, next);
    inContextOf(next, () => assign(this, next, socket));
  } else if (isUsable && hasRoomToKeep(this, name, socket) && this.keepSocketAlive(socket)) {
    socket._httpMessage = null;
    this.removeSocket(socket, options);
    socket.once('error', onIdleError);
    socket._handle?.expectSilence?.(true);
    (this.freeSockets[name] ??= []).push(socket);
  } else {
    socket.destroy();
  }
}

/** @param {Http.Agent} agent @param {string} name @param {Http.ClientSocket} socket */
function hasRoomToKeep(agent, name, socket) {
  if (!agent.keepAlive || !socket._httpMessage?.shouldKeepAlive) return false;
  const free = agent.freeSockets[name]?.length ?? 0;
  const busy = agent.sockets[name]?.length ?? 0;
  return (
    free < agent.maxFreeSockets && free + busy <= agent.maxSockets && agent.totalSocketCount <= agent.maxTotalSockets
  );
}

/** @param {Http.Request} req a queued request @param {() => void} action */
function inContextOf(req, action) {
  if (req._waiting) req._waiting.resource.runInAsyncScope(action);
  else action();
}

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
  this.destroy();
  this.emit('agentRemove');
}

/** @this {Http.ClientSocket} */
function onSocketFree() {
  this._pool.agent.emit('free', this, this._pool.options);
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

  /** The key under which sockets that can serve `options` are pooled. */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return name + (family === 4 || family === 6 ? `:${family}` : '') + (socketPath ? `:${socketPath}` : '');
  },

  addRequest(req, target, port, localAddress) {
    const options = socketOptions(
      this,
      req,
      typeof target === 'string' ? { host: target, port, localAddress } : target,
    );
    const name = this.getName(options);
    const busy = (this.sockets[name] ??= []);
    const free = takeFreeSocket(this, name);
    if (free) {
      this.reuseSocket(free, req);
      assign(this, req, free);
      busy.push(free);
    } else if (busy.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(req, options, (error, socket) => {
        if (error) req.onSocket(socket, error);
        else assign(this, req, socket);
      });
    } else {
      const { AsyncResource } = require('async_hooks');
      req._waiting = { options, resource: new AsyncResource('QueuedRequest') };
      (this.requests[name] ??= []).push(req);
    }
  },

  createSocket(req, requested, callback) {
    const wanted = socketOptions(this, req, requested);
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

  removeSocket(socket, options) {
    const name = options._agentKey ?? this.getName(options);
    unlist(this.sockets, name, socket);
    if (!socket.writable) unlist(this.freeSockets, name, socket);
    const req = nextInLine(this, name);
    if (!req) return;
    const wanted = req._waiting?.options ?? options;
    const deliver = (/** @type {Error | null} */ error, /** @type {Http.ClientSocket} */ fresh) => {
      if (!error) return void fresh.emit('free');
      unlist(this.requests, this.getName(wanted), req);
      req.onSocket(fresh, error);
    };
    inContextOf(req, () => this.createSocket(req, wanted, deliver));
  },

  /** Prepares a socket for waiting in the pool, and tells whether it is worth keeping. */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = socket._httpMessage?.res?.headers['keep-alive'];
    const seconds = hint?.startsWith('timeout=') ? Number.parseInt(hint.slice('timeout='.length), 10) : NaN;
    if (seconds >= 0) {
      // Giving up before the server does avoids sending a request into a connection that it is closing.
      const safeFor = seconds * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (safeFor <= 0) return false;
      timeout = Math.min(timeout, safeFor);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  reuseSocket(socket, req) {
    debug('reusing a socket for', req.method, req.path);
    socket.removeListener('error', onIdleError);
    socket.ref?.();
    req.reusedSocket = true;
  },

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  },
});

module.exports = { Agent: AgentClass, globalAgentOptions };
