// net.Server: listening, accepting and counting connections.
const EventEmitter = require('events');
const { isPath, normalizeConnectArgs, toBlockList, toPort } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { publish } = require('internal/net/probes');
const { error, errnoError, errnoName, invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkAbortSignal, checkNumber } = internalBinding('validate');
const binding = internalBinding('net');

const DEFAULT_BACKLOG = 511;

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [listener]
 * @returns {any}
 */
function Server(options, listener) {
  if (!(this instanceof Server)) return createServer(options, listener);
  EventEmitter.call(this);
  const onConnection = typeof options === 'function' ? options : listener;
  const settings = typeof options === 'function' ? {} : (options ?? {});
  if (typeof settings !== 'object') throw invalidArgType('options', 'Object', options);
  configure(this, settings);
  if (typeof onConnection === 'function') /** @type {any} */ (this).on('connection', onConnection);
}

/** @param {any} [options] @param {Function} [listener] @returns {any} */
function createServer(options, listener) {
  return new /** @type {any} */ (Server)(options, listener);
}

/** @param {any} server @param {any} settings */
function configure(server, settings) {
  const { keepAliveInitialDelay = 0, highWaterMark } = settings;
  checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (highWaterMark !== undefined) checkNumber(highWaterMark, 'options.highWaterMark');
  server._handle = null;
  server._connections = 0;
  // Children that were sent some of this server's sockets.
  server._workers = [];
  // Changed by each listen and close, so that an outdated lookup can tell.
  server._listenCount = 0;
  server._unref = false;
  server.allowHalfOpen = settings.allowHalfOpen || false;
  server.pauseOnConnect = Boolean(settings.pauseOnConnect);
  server.noDelay = Boolean(settings.noDelay);
  server.keepAlive = Boolean(settings.keepAlive);
  server.keepAliveInitialDelay = ~~(Math.max(keepAliveInitialDelay, 0) / 1000);
  server.highWaterMark = highWaterMark >= 0 ? highWaterMark : undefined;
  server.blockList = toBlockList(settings.blockList, 'options.blockList');
}

/** @param {any[]} args @returns {number} */
function toBacklog(args) {
  const given = args[0]?.backlog ?? [args[1], args[2]].find((value) => typeof value === 'number');
  return given > 0 ? given | 0 : DEFAULT_BACKLOG;
}

/** @param {any} server @param {any} options @param {number} backlog */
function listenOnPort(server, options, backlog) {
  const port = typeof options.port === 'function' ? 0 : toPort(options.port ?? 0, 'options.port');
  const { host } = options;
  const count = server._listenCount;
  /** @param {string} address */
  const open = (address) =>
    binding.listenTcp(address, port, backlog, options.ipv6Only === true, options.reusePort === true);
  /** @param {string} address @param {any} [listener] */
  const bind = (address, listener = open(address)) => {
    server._connectionKey = `${binding.isIP(address)}:${address}:${port}`;
    start(server, listener, address, port);
  };
  /** @param {Error | null} failure @param {{ address: string }[]} found */
  const onFound = (failure, found) => {
    if (count !== server._listenCount) return;
    if (failure) server.emit('error', failure);
    // A link-local address is unusable without a zone, which a lookup does not give.
    else bind((found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0]).address);
  };

  if (host && binding.isIP(host)) return process.nextTick(onFound, null, [{ address: host }]);
  if (host) return void require('dns').lookup(host, { all: true }, onFound);
  const dualStack = open('::');
  if (typeof dualStack !== 'number' || errnoName(dualStack) === 'EADDRINUSE') bind('::', dualStack);
  else bind('0.0.0.0');
}

/** @param {any} server @param {any} options @param {number} backlog */
function listenOnPath(server, options, backlog) {
  const { path } = options;
  const access = (options.readableAll === true ? 0o444 : 0) | (options.writableAll === true ? 0o222 : 0);
  if (access !== 0 && path[0] === '\0') {
    throw invalidArgValue('options', options, 'can not set readableAll or writableAll to true when path is abstract');
  }
  server._pipeName = path;
  start(server, binding.listenPath(path, backlog, access), path, -1);
}

/**
 * @param {any} server
 * @param {any} listener a native listener, or the errno that prevented one
 * @param {string | null} address
 * @param {number} port
 */
function start(server, listener, address, port) {
  if (typeof listener === 'number') {
    const failure = require('internal/net/errors').listenError(listener, address, port);
    publish('tracing:net.server.listen:error', { server, error: failure });
    return process.nextTick(() => server.emit('error', failure));
  }
  publish('tracing:net.server.listen:asyncEnd', { server });
  server._handle = listener;
  listener.onconnection = (/** @type {number} */ status, /** @type {any} */ handle) => accept(server, status, handle);
  listener.attach(server);
  if (server._unref) listener.unref();
  process.nextTick(() => server._handle && server.emit('listening'));
}

/** @param {any} server @param {number} status @param {any} handle */
function accept(server, status, handle) {
  if (status < 0) return void server.emit('error', errnoError(status, 'accept'));
  if (server._connections >= (server.maxConnections ?? Infinity)) return drop(server, handle);
  if (server.blockList && isBlocked(server.blockList, handle)) return void handle.close();

  const socket = server._createSocket(handle);
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server._connections++;
  socket.server = server;
  socket._server = server;
  server.emit('connection', socket);
  publish('net.server.socket', { socket });
}

/** @param {any} list @param {any} handle @returns {boolean} */
function isBlocked(list, handle) {
  /** @type {any} */
  const peer = {};
  return handle.getpeername(peer) === 0 && peer.address !== undefined && list.check(peer.address, peer.family);
}

/** @param {any} server @param {any} handle */
function drop(server, handle) {
  /** @type {any[]} */
  const [local, peer] = [{}, {}];
  handle.getsockname(local);
  handle.getpeername(peer);
  const ends = {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: peer.address,
    remotePort: peer.port,
    remoteFamily: peer.family,
  };
  server.emit('drop', handle.kind === 'TCP' ? ends : undefined);
  handle.close();
}

/** @param {any} server @param {AbortSignal} signal */
function closeOnAbort(server, signal) {
  checkAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal.aborted) return process.nextTick(close);
  const subscription = require('internal/events/abort-listener')(signal, close);
  server.once('close', () => subscription[Symbol.dispose]());
}

/** @param {any} server */
function closeIfDrained(server) {
  if (!server._handle && server._connections === 0) process.nextTick(() => server.emit('close'));
}

inherit(Server, EventEmitter, {
  /** @param {...any} args */
  listen(...args) {
    const [options, callback] = normalizeConnectArgs(args);
    if (this._handle)
      throw error('ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
    publish('tracing:net.server.listen:asyncStart', { server: this, options });
    if (callback !== null) this.once('listening', callback);
    if (options.signal !== undefined) closeOnAbort(this, options.signal);
    this._listenCount++;

    const backlog = toBacklog(args);
    const source = options._handle || options.handle || options;
    const { port } = options;
    const anyPort =
      args.length === 0 || typeof args[0] === 'function' || ('port' in options && (port ?? null) === null);
    if (binding.isListener(source)) start(this, source, null, -1);
    else if (typeof source.fd === 'number' && source.fd >= 0)
      start(this, binding.listenFd(source.fd, backlog), null, 0);
    else if (anyPort || typeof port === 'number' || typeof port === 'string') listenOnPort(this, options, backlog);
    else if (options.path && isPath(options.path)) listenOnPath(this, options, backlog);
    else if ('port' in options || 'path' in options) throw invalidArgValue('options', options);
    else throw invalidArgValue('options', options, 'must have the property "port" or "path"');
    return this;
  },

  get listening() {
    return Boolean(this._handle);
  },

  address() {
    if (this._handle?.kind !== 'TCP') return this._pipeName ?? null;
    const address = {};
    const status = this._handle.getsockname(address);
    if (status < 0) throw errnoError(status, 'address');
    return address;
  },

  /** @param {(error: Error | null, count?: number) => void} callback */
  getConnections(callback) {
    let total = this._connections;
    let waiting = this._workers.length;
    if (waiting === 0) process.nextTick(callback, null, total);
    for (const child of this._workers) {
      child.count((/** @type {number} */ count) => {
        total += count;
        if (--waiting === 0) process.nextTick(callback, null, total);
      });
    }
    return this;
  },

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    this._listenCount++;
    if (typeof callback === 'function') {
      const notRunning = () => callback(error('ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this._handle ? callback : notRunning);
    }
    this._handle?.close();
    this._handle = null;
    // Each child counts as one connection until it has closed the sockets it was sent.
    this._connections += this._workers.length;
    closeIfDrained(this);
    for (const child of [...this._workers]) child.whenEmpty(() => this._forgetConnection());
    return this;
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  /** @param {any} handle */
  _createSocket(handle) {
    const { allowHalfOpen, pauseOnConnect: pauseOnCreate, highWaterMark } = this;
    return new (require('internal/net/socket').Socket)({ handle, allowHalfOpen, pauseOnCreate, highWaterMark });
  },

  _forgetConnection() {
    this._connections--;
    closeIfDrained(this);
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },

  /** @param {Error} failure @param {string} event @param {any} socket */
  [Symbol.for('nodejs.rejection')](failure, event, socket) {
    if (event === 'connection') socket.destroy(failure);
    else this.emit('error', failure);
  },
});

module.exports = { Server: /** @type {any} */ (Server), createServer };
