// net.Server: listening, accepting and counting connections.
const EventEmitter = require('events');
const { adoptBound, isPath, nameOf, normalizeConnectArgs, toBlockList, toPort } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { openListener } = require('internal/net/listen');
const { publish } = require('internal/net/probes');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkNumber } = internalBinding('validate');
const binding = internalBinding('net');

const DEFAULT_BACKLOG = 511;

/** @this {Net.Server} @param {Net.ServerOptions | Function} [options] @param {Function} [listener] */
function Server(options, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, listener]);
  EventEmitter.call(this);
  const onConnection = typeof options === 'function' ? options : listener;
  const settings = typeof options === 'function' ? {} : (options ?? {});
  if (typeof settings !== 'object') throw invalidArgType('options', 'Object', options);
  configure(this, settings);
  if (typeof onConnection === 'function') this.on('connection', onConnection);
}

/** @param {Net.Server} server @param {Net.ServerOptions} settings */
function configure(server, settings) {
  const { keepAliveInitialDelay = 0, highWaterMark } = settings;
  checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (highWaterMark !== undefined) checkNumber(highWaterMark, 'options.highWaterMark');
  server._handle = null;
  server._connections = 0;
  server._workers = [];
  server._listeningId = 0;
  server._unref = false;
  server.allowHalfOpen = settings.allowHalfOpen || false;
  server.pauseOnConnect = Boolean(settings.pauseOnConnect);
  server.noDelay = Boolean(settings.noDelay);
  server.keepAlive = Boolean(settings.keepAlive);
  server.keepAliveInitialDelay = ~~(Math.max(keepAliveInitialDelay, 0) / 1000);
  server.highWaterMark =
    (highWaterMark ?? -1) >= 0 ? highWaterMark : internalBinding('stream').getDefaultHighWaterMark();
  server.blockList = toBlockList(settings.blockList, 'options.blockList');
}

/** @param {Net.ListenOptions} options @param {unknown[]} args */
function toBacklog(options, args) {
  const given = Number(options.backlog ?? [args[1], args[2]].find((value) => typeof value === 'number'));
  return given > 0 ? given | 0 : DEFAULT_BACKLOG;
}

/** @param {Net.Server} server @param {Net.ListenOptions} options @param {number} backlog */
function listenOnPort(server, options, backlog) {
  const port = typeof options.port === 'function' ? 0 : toPort(options.port ?? 0, 'options.port');
  const { host } = options;
  const count = server._listeningId;
  const sharing = { ipv6Only: options.ipv6Only === true, reusePort: options.reusePort === true };
  /** @param {string | null} address */
  const bind = (address) => {
    server._connectionKey = `${binding.isIP(address ?? '::')}:${address ?? '::'}:${port}`;
    listenAt(server, { address, port, addressType: binding.isIP(address) || 4, backlog, options: sharing }, options);
  };
  /** @param {Error | null} failure @param {{ address: string }[]} found */
  const onFound = (failure, found) => {
    if (count !== server._listeningId) return;
    if (failure) server.emit('error', failure);
    // A link-local address is unusable without a zone, which a lookup does not give.
    else bind((found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0]).address);
  };

  if (!host) bind(null);
  else if (binding.isIP(host)) process.nextTick(onFound, null, [{ address: host }]);
  else require('dns').lookup(host, { all: true }, onFound);
}

/** @param {Net.Server} server @param {Net.ListenOptions} options @param {string} path @param {number} backlog */
function listenOnPath(server, options, path, backlog) {
  const access = (options.readableAll === true ? 0o444 : 0) | (options.writableAll === true ? 0o222 : 0);
  if (access !== 0 && path[0] === '\0') {
    throw invalidArgValue('options', options, 'can not set readableAll or writableAll to true when path is abstract');
  }
  server._pipeName = path;
  listenAt(server, { address: path, port: -1, addressType: -1, backlog, options: { addedModeBits: access } }, options);
}

/**
 * A worker of a cluster asks the primary to listen.
 * @param {Net.Server} server @param {Cluster.Place} place @param {Net.ListenOptions} options
 */
function listenAt(server, place, { exclusive, reusePort }) {
  const count = server._listeningId;
  if (require.loaded('internal/cluster/child') && !exclusive && !reusePort) {
    return require('internal/cluster/child').borrow(server, place, (failure, /** @type {Net.Acceptor} */ listener) => {
      if (count !== server._listeningId) listener?.close();
      else if (failure) server.emit('error', failure);
      else start(server, listener);
    });
  }
  let listener;
  try {
    listener = openListener(place);
  } catch (error) {
    publish('tracing:net.server.listen:error', { server, error });
    return process.nextTick(() => server.emit('error', error));
  }
  start(server, listener);
}

/** @param {Net.Server} server @param {Net.Acceptor} listener */
function start(server, listener) {
  server._handle = listener;
  publish('tracing:net.server.listen:asyncEnd', { server });
  listener.onconnection = (error, handle) => (error ? server.emit('error', error) : accept(server, handle));
  listener.attach(server);
  if (server._unref) listener.unref();
  process.nextTick(() => server._handle && server.emit('listening'));
}

/** @param {Net.Server} server @param {Net.Stream} handle */
function accept(server, handle) {
  if (server._connections >= (server.maxConnections ?? Infinity)) return drop(server, handle);
  if (server.blockList && isBlocked(server.blockList, handle)) return void handle.close();

  const { allowHalfOpen, pauseOnConnect: pauseOnCreate, highWaterMark } = server;
  const socket = new (require('internal/net/socket').Socket)({ handle, allowHalfOpen, pauseOnCreate, highWaterMark });
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, (server.keepAliveInitialDelay ?? 0) * 1000);
  server._connections++;
  socket.server = server;
  socket._server = server;
  server.emit('connection', socket);
  publish('net.server.socket', { socket });
}

/** A peer that has gone already has no address. @param {Net.Stream} handle @returns {Partial<Net.Address>} */
function peerOf(handle) {
  try {
    return handle.getpeername();
  } catch {
    return {};
  }
}

/** @param {Net.BlockList} list @param {Net.Stream} handle */
function isBlocked(list, handle) {
  const { address, family } = peerOf(handle);
  return address === undefined ? handle.kind === 'TCP' : list.check(address, family);
}

/** @param {Net.Server} server @param {Net.Stream} handle */
function drop(server, handle) {
  const local = handle.getsockname();
  const peer = peerOf(handle);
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

/** @param {Net.Server} server @param {AbortSignal} signal */
function closeOnAbort(server, signal) {
  checkAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal.aborted) return process.nextTick(close);
  const subscription = require('internal/events/abort-listener')(signal, close);
  server.once('close', () => subscription[Symbol.dispose]());
}

/** @param {Net.Server} server */
function closeIfDrained(server) {
  if (!server._handle && server._connections === 0) process.nextTick(() => server.emit('close'));
}

const ServerClass = inherit(Server, EventEmitter, {
  listen(...args) {
    /** @type {[Net.ListenOptions, Function | null]} */
    const [options, callback] = normalizeConnectArgs(args);
    if (this._handle) throw nodeError('ERR_SERVER_ALREADY_LISTEN');
    publish('tracing:net.server.listen:asyncStart', { server: this, options });
    if (callback !== null) this.once('listening', callback);
    if (options.signal !== undefined) closeOnAbort(this, options.signal);
    this._listeningId++;

    const backlog = toBacklog(options, args);
    const source = options._handle || options.handle || options;
    const { port } = options;
    const anyPort =
      args.length === 0 || typeof args[0] === 'function' || ('port' in options && (port ?? null) === null);
    const bound = adoptBound(source);
    const { fd } = /** @type {Net.ListenOptions} */ (source);
    if (bound) start(this, binding.listenBound(bound, backlog));
    else if (binding.isListener(source)) start(this, source);
    else if (typeof fd === 'number' && fd >= 0)
      listenAt(this, { address: null, port: 0, addressType: 4, fd, backlog }, options);
    else if (anyPort || typeof port === 'number' || typeof port === 'string') listenOnPort(this, options, backlog);
    else if (options.path && isPath(options.path)) listenOnPath(this, options, options.path, backlog);
    else if ('port' in options || 'path' in options) throw invalidArgValue('options', options);
    else throw invalidArgValue('options', options, 'must have the property "port" or "path"');
    return this;
  },

  /** @returns {Net.Server['listening']} */
  get listening() {
    return Boolean(this._handle);
  },

  address() {
    return this._handle?.kind === 'TCP' ? nameOf(this._handle, 'getsockname') : (this._pipeName ?? null);
  },

  getConnections(callback) {
    let total = this._connections;
    let waiting = this._workers.length;
    if (waiting === 0) process.nextTick(callback, null, total);
    for (const child of this._workers) {
      child.count((count) => {
        total += count;
        if (--waiting === 0) process.nextTick(callback, null, total);
      });
    }
    return this;
  },

  close(callback) {
    this._listeningId++;
    if (typeof callback === 'function') {
      const notRunning = () => callback(nodeError('ERR_SERVER_NOT_RUNNING'));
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

  _forgetConnection() {
    this._connections--;
    closeIfDrained(this);
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },

  _onRejection(error, event, [socket]) {
    if (event === 'connection' || event === 'secureConnection') socket.destroy(error);
    else this.emit('error', error);
  },

  [Symbol.for('nodejs.rejection')](
    /** @type {Error} */ error,
    /** @type {EventName} */ event,
    /** @type {Destroyable[]} */ ...args
  ) {
    this._onRejection(error, event, args);
  },
});

module.exports = { Server: ServerClass };
