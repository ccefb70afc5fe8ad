// UDP sockets.
const EventEmitter = require('events');
const { blockedError, toBlockList, toPort } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { running } = require('internal/dgram/checks');
const { publish } = require('internal/net/probes');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkFunction, checkNumber, checkObject, checkString, checkUint32 } =
  internalBinding('validate');
const { Buffer } = internalBinding('buffer');
const { isIP } = internalBinding('net');
const binding = internalBinding('dgram');

/** @this {Dgram.Socket} @param {Dgram.Options | string} type @param {Function} [listener] */
function Socket(type, listener) {
  EventEmitter.call(this);
  /** @type {Dgram.Options} */
  const options = typeof type === 'object' && type !== null ? { ...type } : { type };
  for (const name of /** @type {const} */ (['recvBufferSize', 'sendBufferSize'])) {
    if (options[name]) checkUint32(options[name], `options.${name}`);
  }
  if (options.lookup !== undefined) checkFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') {
    throw nodeError('ERR_SOCKET_BAD_TYPE');
  }
  if (options.signal !== undefined) checkAbortSignal(options.signal, 'options.signal');
  this.type = options.type;
  Object.defineProperty(this, '_state', { writable: true });
  this._state = {
    options,
    family: options.type === 'udp4' ? 4 : 6,
    receiveBlockList: toBlockList(options.receiveBlockList, 'options.receiveBlockList'),
    sendBlockList: toBlockList(options.sendBlockList, 'options.sendBlockList'),
    native: binding.createSocket(options.type === 'udp6', this),
    bindState: 'unbound',
    connectState: 'disconnected',
    queue: undefined,
  };
  if (typeof listener === 'function') this.on('message', listener);
  if (options.signal) closeOnAbort(this, options.signal);
  publish('udp.socket', { socket: this });
}

/** @param {Dgram.Socket} socket @param {AbortSignal} signal */
function closeOnAbort(socket, signal) {
  const close = () => socket._native && socket.close();
  if (signal.aborted) return void close();
  const subscription = require('internal/events/abort-listener')(signal, close);
  socket.once('close', () => subscription[Symbol.dispose]());
}

/** @param {unknown} cause @param {string} [address] @param {number} [port] */
function addressError(cause, address, port) {
  return require('internal/net/errors').addressError(cause, address, port);
}

/**
 * Finds a host's address for `next`, which is not called once the socket is closed.
 * @template Job @param {Dgram.Socket} socket @param {string | undefined} host
 * @param {(socket: Dgram.Socket, failure: Error | null, address: string, job: Job) => void} next @param {Job} [job]
 */
function resolve(socket, host, next, job) {
  const { options, family } = socket._state;
  const name = host || (family === 4 ? '127.0.0.1' : '::1');
  if (!options.lookup && isIP(name)) return process.nextTick(proceed, socket, next, job, null, name);
  (options.lookup ?? require('dns').lookup)(name, family, proceed.bind(null, socket, next, job));
}

/**
 * @param {Dgram.Socket} socket @param {Function} next @param {unknown} job @param {Error | null} failure
 * @param {string} address
 */
function proceed(socket, next, job, failure, address) {
  if (socket._state.native) next(socket, failure, address, job);
}

/**
 * Runs `action` now if the socket is bound, else after binding it.
 * @param {Dgram.Socket} socket @param {() => void} action
 */
function whenBound(socket, action) {
  const state = socket._state;
  if (state.bindState === 'unbound') socket.bind({ port: 0, exclusive: true });
  if (state.bindState === 'bound') return action();
  if (state.queue) return void state.queue.push(action);
  state.queue = [action];
  const drop = () => {
    state.queue = undefined;
    socket.off('listening', flush).off(EventEmitter.errorMonitor, drop);
  };
  const flush = () => {
    const actions = state.queue ?? [];
    drop();
    for (const queued of actions) queued();
  };
  socket.on('listening', flush).on(EventEmitter.errorMonitor, drop);
}

/** @param {Dgram.Socket} socket */
function startReceiving(socket) {
  const { receiveBlockList, options } = socket._state;
  running(socket).receive((error, message, sender) => {
    if (error) socket.emit('error', error);
    else if (!receiveBlockList?.check(sender.address, sender.family)) socket.emit('message', message, sender);
  });
  socket._state.bindState = 'bound';
  if (options.recvBufferSize) socket.setRecvBufferSize(options.recvBufferSize);
  if (options.sendBufferSize) socket.setSendBufferSize(options.sendBufferSize);
}

/**
 * Makes a call that takes an address, and gives its error if it has one.
 * @param {Dgram.Socket} socket @param {'bind' | 'connect'} call @param {string} address @param {number} port
 * @param {string} shown
 */
function tryAddress(socket, call, address, port, shown = address) {
  try {
    return void running(socket)[call](address, port, socket._state.options);
  } catch (cause) {
    return addressError(cause, shown, port);
  }
}

/** @param {Dgram.Socket} socket */
function anyAddress(socket) {
  return socket._state.family === 4 ? '0.0.0.0' : '::';
}

/** @param {Dgram.Socket} socket @param {Error | null} [failure] */
function concludeBind(socket, failure) {
  if (failure) {
    socket._state.bindState = 'unbound';
    return void socket.emit('error', failure);
  }
  startReceiving(socket);
  socket.emit('listening');
}

/** A worker of a cluster asks the primary to bind. @param {Dgram.Socket} socket @param {Dgram.BindOptions} given */
function isShared(socket, { exclusive }) {
  return require.loaded('internal/cluster/child') && !exclusive && !socket._state.options.reusePort;
}

/** @param {Dgram.Socket} socket @param {{ address: string | null, port: number, fd?: number }} where */
function bindShared(socket, where) {
  const state = socket._state;
  const { ipv6Only, reuseAddr } = state.options;
  /** @param {Error | null} failure @param {Dgram.Native} native */
  const adopt = (failure, native) => {
    if (!state.native) return native?.close();
    if (!failure) {
      if (!state.native.hasRef()) native.unref();
      state.native.close();
      state.native = native;
    }
    concludeBind(socket, failure);
  };
  const place = { ...where, addressType: socket.type, options: { ipv6Only, reuseAddr } };
  require('internal/cluster/child').borrow(socket, place, adopt, (sent) => running(/** @type {Dgram.Socket} */ (sent)));
}

/** @param {Dgram.Socket} socket @param {Dgram.BindOptions} given @param {number} port */
function bindToHost(socket, given, port) {
  resolve(socket, given.address || anyAddress(socket), (_, failure, address) => {
    if (!failure && isShared(socket, given)) bindShared(socket, { address, port });
    else concludeBind(socket, failure || tryAddress(socket, 'bind', address, port));
  });
}

/** @param {Dgram.Socket} socket @param {number} fd */
function bindToDescriptor(socket, fd) {
  const kind = internalBinding('net').descriptorKind(fd);
  if (kind !== 'UDP') throw nodeError('ERR_INVALID_FD_TYPE', kind);
  running(socket).open(fd);
  concludeBind(socket);
}

/** @param {Dgram.Socket} socket */
function checkUnbound(socket) {
  running(socket);
  if (socket._state.bindState !== 'unbound') throw nodeError('ERR_SOCKET_ALREADY_BOUND');
}

/** @param {unknown} address @param {string} name @param {string} method */
function numericAddress(address, name, method) {
  const text = checkString(address, name);
  if (isIP(text)) return text;
  throw invalidArgValue(name, text, `must be a numeric IP address; ${method} does not perform DNS resolution`);
}

/** Gives the error, if there is one. @param {Dgram.Socket} socket @param {string} address @param {number} port */
function connectTo(socket, address, port, shown = address) {
  const failure =
    blockedError(socket._state.sendBlockList, address) ?? tryAddress(socket, 'connect', address, port, shown);
  socket._state.connectState = failure ? 'disconnected' : 'connected';
  return failure;
}

/** @param {Dgram.Socket} socket @param {string} host @param {number} port @param {Function} [callback] */
function connectToHost(socket, host, port, callback) {
  if (callback) socket.once('connect', callback);
  resolve(socket, host, (_, lookupFailure, address) => {
    if (lookupFailure) socket._state.connectState = 'disconnected';
    const failure = lookupFailure || connectTo(socket, address, port, host);
    process.nextTick(() => {
      if (!failure) return socket.emit('connect');
      if (!callback) return socket.emit('error', failure);
      socket.off('connect', callback);
      callback(failure);
    });
  });
}

/** @param {unknown} value @param {string} name @param {unknown} shown @returns {ArrayBufferView} */
function toBytes(value, name, shown) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView', 'string'], shown);
}

/** @param {unknown} data @param {unknown} offset @param {unknown} length @returns {Uint8Array} */
function sliceOf(data, offset, length) {
  const view = toBytes(data, 'buffer', data);
  const [start, size] = [Number(offset) >>> 0, Number(length) >>> 0];
  const beyond = start > view.byteLength ? 'offset' : start + size > view.byteLength && 'length';
  if (beyond) throw nodeError('ERR_BUFFER_OUT_OF_BOUNDS', `"${beyond}" is outside of buffer bounds`);
  return new Uint8Array(view.buffer, view.byteOffset + start, size);
}

/** @param {unknown} data @returns {ArrayBufferView} */
function toPayload(data) {
  if (!Array.isArray(data)) return toBytes(data, 'buffer', data);
  const views = Array.from(data, (part) => toBytes(part, 'buffer list arguments', data));
  return Buffer.concat(views.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
}

/** @param {Dgram.Socket} socket */
function checkConnected(socket) {
  if (socket._state.connectState !== 'connected') throw nodeError('ERR_SOCKET_DGRAM_NOT_CONNECTED');
}

/**
 * @param {ArrayBufferView} payload @param {boolean} connected @param {unknown} port @param {unknown} host
 * @param {unknown} callback @returns {Dgram.Datagram}
 */
function toDatagram(payload, connected, port, host, callback) {
  if (typeof port === 'function') return toDatagram(payload, connected, undefined, undefined, port);
  if (typeof host === 'function') return toDatagram(payload, connected, port, undefined, host);
  if (connected && (port || host)) throw nodeError('ERR_SOCKET_DGRAM_IS_CONNECTED');
  const checkedPort = connected ? 0 : toPort(port, 'Port', 1);
  const name = host === undefined || host === null ? undefined : checkString(host, 'address');
  return { payload, port: checkedPort, host: name, callback: typeof callback === 'function' ? callback : undefined };
}

/**
 * @param {Dgram.Socket} socket @param {Error | null} failure @param {string} address @param {Dgram.Datagram} datagram
 */
function sendTo(socket, failure, address, datagram) {
  if (failure) process.nextTick(reportSend, socket, datagram, failure);
  else transmit(socket, datagram, address);
}

/**
 * @param {Dgram.Socket} socket @param {Dgram.Datagram} datagram
 * @param {string | undefined} address none on a connected socket
 */
function transmit(socket, datagram, address) {
  const { sendBlockList } = socket._state;
  const { payload, port, callback } = datagram;
  const blocked = sendBlockList && address && blockedError(sendBlockList, address);
  if (blocked) return callback && process.nextTick(callback, blocked);
  try {
    const sent = running(socket).send(payload, address, port, callback && reportSend.bind(null, socket, datagram));
    if (callback && sent !== undefined) process.nextTick(callback, null, sent);
  } catch (cause) {
    process.nextTick(reportSend, socket, datagram, cause);
  }
}

/**
 * A datagram may be lost anyway, so without a callback a failure of the send itself is not reported.
 * @param {Dgram.Socket} socket @param {Dgram.Datagram} datagram @param {NodeError | null} cause @param {number} [sent]
 */
function reportSend(socket, { callback, host, port }, cause, sent) {
  if (!cause) callback?.(null, sent);
  else if (cause.syscall === 'send') callback?.(addressError(cause, host, port));
  else if (callback) callback(cause);
  else socket.emit('error', cause);
}

const SocketClass = inherit(Socket, EventEmitter, {
  /** @returns {Dgram.Socket['_native']} */
  get _native() {
    return this._state?.native;
  },

  bind(first, second, third) {
    const state = this._state;
    checkUnbound(this);
    const callback = [first, second, third].findLast((argument) => typeof argument === 'function');
    const positional = { port: first === callback ? 0 : first, address: second === callback ? '' : second };
    const given = /** @type {Dgram.BindOptions} */ (typeof first === 'object' && first !== null ? first : positional);
    const port = given.port ? toPort(given.port) : 0;
    state.bindState = 'binding';
    if (callback) {
      const forget = () => this.off('listening', onListening).off(EventEmitter.errorMonitor, forget);
      const onListening = () => callback.call(forget());
      this.on('listening', onListening).on(EventEmitter.errorMonitor, forget);
    }
    if (!given.fd || given.fd < 0) bindToHost(this, given, port);
    else if (isShared(this, given)) bindShared(this, { address: null, port: 0, fd: given.fd });
    else bindToDescriptor(this, given.fd);
    return this;
  },

  connect(port, host, callback) {
    if (typeof host === 'function') return this.connect(port, '', host);
    const checkedPort = toPort(port, 'Port', 1);
    const name = checkString(host === undefined ? '' : host, 'address');
    if (this._state.connectState !== 'disconnected') throw nodeError('ERR_SOCKET_DGRAM_IS_CONNECTED');
    this._state.connectState = 'connecting';
    whenBound(this, () => connectToHost(this, name, checkedPort, callback));
  },

  bindSync(options = {}) {
    checkUnbound(this);
    const { port = 0, address = anyAddress(this) } = checkObject(options, 'options');
    const failure = tryAddress(
      this,
      'bind',
      numericAddress(address, 'options.address', 'bindSync'),
      toPort(port, 'options.port'),
    );
    if (failure) throw failure;
    startReceiving(this);
    process.nextTick(() => this._native && this.emit('listening'));
    return this.address();
  },

  connectSync(port, address) {
    const checkedPort = toPort(port, 'Port', 1);
    if (this._state.connectState !== 'disconnected') throw nodeError('ERR_SOCKET_DGRAM_IS_CONNECTED');
    const target = numericAddress(
      address || (this._state.family === 4 ? '127.0.0.1' : '::1'),
      'address',
      'connectSync',
    );
    if (this._state.bindState !== 'bound') this.bindSync();
    const failure = connectTo(this, target, checkedPort);
    if (failure) throw failure;
    process.nextTick(() => this._native && this.emit('connect'));
  },

  disconnect() {
    checkConnected(this);
    running(this).disconnect();
    this._state.connectState = 'disconnected';
  },

  /** `(data[, offset, length][, port][, address][, callback])` */
  send(data, second, third, fourth, fifth, sixth) {
    const state = this._state;
    const connected = state.connectState === 'connected';
    const sliced = connected ? typeof third === 'number' : fifth || (fourth && typeof fourth !== 'function');
    const datagram = sliced
      ? toDatagram(sliceOf(data, second, third), connected, fourth, fifth, sixth)
      : toDatagram(toPayload(data), connected, second, third, fourth);
    if (!state.native) running(this);
    if (connected) transmit(this, datagram, undefined);
    else if (state.bindState === 'bound') resolve(this, datagram.host, sendTo, datagram);
    else whenBound(this, () => resolve(this, datagram.host, sendTo, datagram));
  },

  sendto(data, offset, length, port, address, callback) {
    checkNumber(offset, 'offset');
    checkNumber(length, 'length');
    checkNumber(port, 'port');
    checkString(address, 'address');
    this.send(data, offset, length, port, address, callback);
  },

  close(callback) {
    const state = this._state;
    if (typeof callback === 'function') this.on('close', callback);
    if (state.queue) {
      state.queue.push(() => this.close());
      return this;
    }
    running(this).close();
    state.native = null;
    process.nextTick(() => this.emit('close'));
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this._native) await new Promise((resolved) => this.close(resolved));
  },

  address() {
    return running(this).getsockname();
  },

  remoteAddress() {
    running(this);
    checkConnected(this);
    return running(this).getpeername();
  },

  ref() {
    this._native?.ref();
    return this;
  },

  unref() {
    this._native?.unref();
    return this;
  },
});

lazy.functions(Socket.prototype, 'internal/dgram/options', [
  'setBroadcast',
  'setTTL',
  'setMulticastTTL',
  'setMulticastLoopback',
  'setMulticastInterface',
  'addMembership',
  'dropMembership',
  'addSourceSpecificMembership',
  'dropSourceSpecificMembership',
  'setRecvBufferSize',
  'setSendBufferSize',
  'getRecvBufferSize',
  'getSendBufferSize',
  'getSendQueueSize',
  'getSendQueueCount',
]);

/** @param {Dgram.Options | string} type @param {Function} [listener] */
function createSocket(type, listener) {
  return new SocketClass(type, listener);
}

module.exports = { Socket: SocketClass, createSocket };
