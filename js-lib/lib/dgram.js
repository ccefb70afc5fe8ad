// UDP sockets.
const EventEmitter = require('events');
const { blockedError, toBlockList, toPort } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { running, throwIfFailed } = require('internal/dgram/checks');
const { publish } = require('internal/net/probes');
const { error, errnoError, invalidArgType, rangeError, typeError } = internalBinding('errors');
const { checkAbortSignal, checkFunction, checkNumber, checkString, checkUint32 } = internalBinding('validate');
const { Buffer } = internalBinding('buffer');
const { isIP } = internalBinding('net');
const binding = internalBinding('dgram');

const STATE = Symbol('state');

/** @typedef {{ payload: ArrayBufferView, port: number, host?: string, callback?: Function }} Datagram */

/** @this {any} @param {any} type @param {Function} [listener] */
function Socket(type, listener) {
  EventEmitter.call(this);
  const options = typeof type === 'object' && type !== null ? { ...type } : { type };
  for (const name of ['recvBufferSize', 'sendBufferSize']) {
    if (options[name]) checkUint32(options[name], `options.${name}`);
  }
  if (options.lookup !== undefined) checkFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') {
    throw typeError('ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6');
  }
  if (options.signal !== undefined) checkAbortSignal(options.signal, 'options.signal');
  this.type = options.type;
  this[STATE] = {
    options,
    family: options.type === 'udp4' ? 4 : 6,
    receiveBlockList: toBlockList(options.receiveBlockList, 'options.receiveBlockList'),
    sendBlockList: toBlockList(options.sendBlockList, 'options.sendBlockList'),
    native: binding.createSocket(options.type === 'udp6', this),
    bindState: 'unbound',
    connectState: 'disconnected',
    // What was asked for before the socket was bound.
    queue: undefined,
  };
  if (typeof listener === 'function') /** @type {any} */ (this).on('message', listener);
  if (options.signal) closeOnAbort(this, options.signal);
  publish('udp.socket', { socket: this });
}

/** @param {any} socket @param {AbortSignal} signal */
function closeOnAbort(socket, signal) {
  const close = () => socket._native && socket.close();
  if (signal.aborted) return void close();
  const subscription = require('internal/events/abort-listener')(signal, close);
  socket.once('close', () => subscription[Symbol.dispose]());
}

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {Error}
 */
function addressError(errno, syscall, address, port) {
  return require('internal/net/errors').addressError(errno, syscall, address, port);
}

/**
 * Finds a host's address for `next`, which is not called once the socket is closed.
 * @template Job
 * @param {any} socket
 * @param {string | undefined} host
 * @param {(socket: any, failure: Error | null, address: string, job: Job) => void} next
 * @param {Job} [job]
 */
function resolve(socket, host, next, job) {
  const { options, family } = socket[STATE];
  const name = host || (family === 4 ? '127.0.0.1' : '::1');
  if (!options.lookup && isIP(name)) return process.nextTick(proceed, socket, next, job, null, name);
  (options.lookup ?? require('dns').lookup)(name, family, proceed.bind(null, socket, next, job));
}

/**
 * @param {any} socket
 * @param {Function} next
 * @param {unknown} job
 * @param {Error | null} failure
 * @param {string} address
 */
function proceed(socket, next, job, failure, address) {
  if (socket[STATE].native) next(socket, failure, address, job);
}

/**
 * Runs `action` now if the socket is bound, else after binding it.
 * @param {any} socket
 * @param {() => void} action
 */
function whenBound(socket, action) {
  const state = socket[STATE];
  if (state.bindState === 'unbound') socket.bind(0);
  if (state.bindState === 'bound') return action();
  if (state.queue) return void state.queue.push(action);
  state.queue = [action];
  const drop = () => {
    state.queue = undefined;
    socket.off('listening', flush).off(EventEmitter.errorMonitor, drop);
  };
  const flush = () => {
    const actions = state.queue;
    drop();
    for (const queued of actions) queued();
  };
  socket.on('listening', flush).on(EventEmitter.errorMonitor, drop);
}

/** @param {any} socket */
function startReceiving(socket) {
  const state = socket[STATE];
  const { receiveBlockList, options } = state;
  state.native.receive((/** @type {any} */ message, /** @type {any} */ sender) => {
    if (typeof message === 'number') socket.emit('error', errnoError(message, 'recvmsg'));
    else if (!receiveBlockList?.check(sender.address, sender.family)) socket.emit('message', message, sender);
  });
  state.bindState = 'bound';
  if (options.recvBufferSize) socket.setRecvBufferSize(options.recvBufferSize);
  if (options.sendBufferSize) socket.setSendBufferSize(options.sendBufferSize);
  socket.emit('listening');
}

/** @param {any} socket @param {string | undefined} host @param {number} port */
function bindToHost(socket, host, port) {
  const state = socket[STATE];
  const { reuseAddr, reusePort, ipv6Only } = state.options;
  resolve(socket, host || (state.family === 4 ? '0.0.0.0' : '::'), (_, failure, address) => {
    const status = failure
      ? 0
      : state.native.bind(address, port, Boolean(reuseAddr), Boolean(reusePort), Boolean(ipv6Only));
    if (!failure && status === 0) return startReceiving(socket);
    state.bindState = 'unbound';
    socket.emit('error', failure || addressError(status, 'bind', address, port));
  });
}

/** @param {any} socket @param {number} fd */
function bindToDescriptor(socket, fd) {
  const kind = internalBinding('net').descriptorKind(fd);
  if (kind !== 'UDP') throw typeError('ERR_INVALID_FD_TYPE', `Unsupported fd type: ${kind}`);
  throwIfFailed(socket._native.open(fd), 'open');
  startReceiving(socket);
}

/**
 * @param {any} socket
 * @param {string} host
 * @param {number} port
 * @param {Function} [callback]
 */
function connectToHost(socket, host, port, callback) {
  const state = socket[STATE];
  if (callback) socket.once('connect', callback);
  resolve(socket, host, (_, lookupFailure, address) => {
    const outcome = lookupFailure || blockedError(state.sendBlockList, address) || state.native.connect(address, port);
    state.connectState = outcome === 0 ? 'connected' : 'disconnected';
    process.nextTick(() => {
      if (outcome === 0) return socket.emit('connect');
      const failure = typeof outcome === 'number' ? addressError(outcome, 'connect', host, port) : outcome;
      if (!callback) return socket.emit('error', failure);
      socket.off('connect', callback);
      callback(failure);
    });
  });
}

/**
 * @param {any} value
 * @param {string} name
 * @param {unknown} shown
 * @returns {ArrayBufferView}
 */
function toBytes(value, name, shown) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView', 'string'], shown);
}

/**
 * @param {unknown} data
 * @param {number} offset
 * @param {number} length
 * @returns {Uint8Array}
 */
function sliceOf(data, offset, length) {
  const view = toBytes(data, 'buffer', data);
  const [start, size] = [offset >>> 0, length >>> 0];
  const beyond = start > view.byteLength ? 'offset' : start + size > view.byteLength && 'length';
  if (beyond) throw rangeError('ERR_BUFFER_OUT_OF_BOUNDS', `"${beyond}" is outside of buffer bounds`);
  return new Uint8Array(view.buffer, view.byteOffset + start, size);
}

/** @param {unknown} data @returns {ArrayBufferView} */
function toPayload(data) {
  if (!Array.isArray(data)) return toBytes(data, 'buffer', data);
  const views = Array.from(data, (part) => toBytes(part, 'buffer list arguments', data));
  return Buffer.concat(views.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
}

/** @returns {Error} */
function alreadyConnected() {
  return error('ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');
}

/** @param {any} socket */
function checkConnected(socket) {
  if (socket[STATE].connectState !== 'connected') throw error('ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');
}

/**
 * @param {ArrayBufferView} payload
 * @param {boolean} connected
 * @param {any} port
 * @param {any} host
 * @param {any} callback
 * @returns {Datagram}
 */
function toDatagram(payload, connected, port, host, callback) {
  if (typeof port === 'function') return toDatagram(payload, connected, undefined, undefined, port);
  if (typeof host === 'function') return toDatagram(payload, connected, port, undefined, host);
  if (connected && (port || host)) throw alreadyConnected();
  const checkedPort = connected ? 0 : toPort(port, 'Port', 1);
  if (host !== undefined && host !== null) checkString(host, 'address');
  return { payload, port: checkedPort, host, callback: typeof callback === 'function' ? callback : undefined };
}

/**
 * @param {any} socket
 * @param {Error | null} failure
 * @param {string} address
 * @param {Datagram} datagram
 */
function sendTo(socket, failure, address, datagram) {
  if (failure) process.nextTick(reportSend, socket, datagram, failure);
  else transmit(socket, datagram, address);
}

/** @param {any} socket @param {Datagram} datagram @param {string | undefined} address none on a connected socket */
function transmit(socket, datagram, address) {
  const { native, sendBlockList } = socket[STATE];
  const { callback } = datagram;
  const blocked = sendBlockList && address && blockedError(sendBlockList, address);
  if (blocked) return callback && process.nextTick(callback, blocked);
  const later = callback && ((/** @type {number} */ outcome) => reportSend(socket, datagram, outcome));
  const outcome = native.send(datagram.payload, address, datagram.port, later);
  if (typeof outcome === 'object' || (callback && outcome !== undefined)) {
    process.nextTick(reportSend, socket, datagram, outcome);
  }
}

/**
 * A datagram may be lost anyway, so without a callback a failure of the send itself is not reported.
 * @param {any} socket
 * @param {Datagram} datagram
 * @param {number | Error} outcome the bytes sent, an errno, or why no send was tried
 */
function reportSend(socket, { callback, host, port }, outcome) {
  if (!callback) socket.emit('error', outcome);
  else if (typeof outcome !== 'number') callback(outcome);
  else if (outcome < 0) callback(addressError(outcome, 'send', host, port));
  else callback(null, outcome);
}

/** @param {any} socket @param {'getsockname' | 'getpeername'} syscall @returns {object} */
function nameOf(socket, syscall) {
  const address = {};
  throwIfFailed(running(socket)[syscall](address), syscall);
  return address;
}

inherit(Socket, EventEmitter, {
  get _native() {
    return this[STATE]?.native;
  },

  /** @param {...any} args */
  bind(...args) {
    const state = this[STATE];
    running(this);
    if (state.bindState !== 'unbound') throw error('ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    const given = typeof args[0] === 'object' && args[0] !== null ? args[0] : { port: args[0], address: args[1] };
    const port = given.port ? toPort(given.port) : 0;
    state.bindState = 'binding';
    if (callback) {
      const forget = () => this.off('listening', onListening).off(EventEmitter.errorMonitor, forget);
      const onListening = () => callback.call(forget());
      this.on('listening', onListening).on(EventEmitter.errorMonitor, forget);
    }
    if (given.fd > 0) bindToDescriptor(this, given.fd);
    else bindToHost(this, given.address, port);
    return this;
  },

  /**
   * @param {unknown} port
   * @param {any} [host]
   * @param {Function} [callback]
   * @returns {void}
   */
  connect(port, host = '', callback = undefined) {
    if (typeof host === 'function') return this.connect(port, '', host);
    const checkedPort = toPort(port, 'Port', 1);
    checkString(host, 'address');
    if (this[STATE].connectState !== 'disconnected') throw alreadyConnected();
    this[STATE].connectState = 'connecting';
    whenBound(this, () => connectToHost(this, host, checkedPort, callback));
  },

  disconnect() {
    checkConnected(this);
    throwIfFailed(running(this).disconnect(), 'connect');
    this[STATE].connectState = 'disconnected';
  },

  /**
   * `(data[, offset, length][, port][, address][, callback])`
   * @param {unknown} data
   * @param {any} [second]
   * @param {any} [third]
   * @param {any} [fourth]
   * @param {any} [fifth]
   * @param {any} [sixth]
   */
  send(data, second, third, fourth, fifth, sixth) {
    const state = this[STATE];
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

  /**
   * @param {unknown} data
   * @param {number} offset
   * @param {number} length
   * @param {number} port
   * @param {string} address
   * @param {Function} [callback]
   */
  sendto(data, offset, length, port, address, callback) {
    checkNumber(offset, 'offset');
    checkNumber(length, 'length');
    checkNumber(port, 'port');
    checkString(address, 'address');
    this.send(data, offset, length, port, address, callback);
  },

  /** @param {Function} [callback] */
  close(callback) {
    const state = this[STATE];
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
    return nameOf(this, 'getsockname');
  },

  remoteAddress() {
    running(this);
    checkConnected(this);
    return nameOf(this, 'getpeername');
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

/** @param {any} type @param {Function} [listener] @returns {any} */
function createSocket(type, listener) {
  return new /** @type {any} */ (Socket)(type, listener);
}

module.exports = { Socket: /** @type {any} */ (Socket), createSocket };
