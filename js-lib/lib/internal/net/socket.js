// net.Socket: a Duplex over a native stream. Incoming bytes are pushed from Rust.
const Duplex = require('internal/stream/duplex');
const { adoptBound, nameOf, timerDuration, toBlockList } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkFunction, checkInt32, checkNumber } = internalBinding('validate');
const binding = internalBinding('net');
const { setTimeout: startTimer } = internalBinding('timers');
const examination = internalBinding('examination');

const OBJECT_MODES = /** @type {const} */ (['objectMode', 'readableObjectMode', 'writableObjectMode']);
/** @type {Net.Probing} */
const NO_PROBING = { enable: false, delay: 0 };

/** @this {Net.Socket} @param {Net.SocketOptions | number} [options] */
function Socket(options) {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [options]);
  /** @type {Net.SocketOptions} */
  const settings = typeof options === 'number' ? { fd: options } : { ...options };
  if (settings.objectMode || settings.readableObjectMode || settings.writableObjectMode) {
    const name = OBJECT_MODES.filter((mode) => settings[mode])[0];
    throw invalidArgValue(`options.${name}`, settings[name], 'is not supported');
  }
  settings.allowHalfOpen = Boolean(settings.allowHalfOpen);
  settings.autoDestroy = true;
  // The close event waits for the descriptor, and strings are encoded as they are written.
  settings.emitClose = false;
  settings.decodeStrings = false;
  Duplex.call(this, settings);
  adopt(this, settings);
  if (examination.isObserving) examination.watch(this, require('internal/shared/probes').connection);
}

/** @param {Net.Socket} socket @param {Net.SocketOptions} settings */
function adopt(socket, settings) {
  const { keepAlive, keepAliveInitialDelay = 0, onread, blockList, typeOfService } = settings;
  if (keepAliveInitialDelay !== 0) checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (keepAlive) socket._probing = { ...NO_PROBING, enable: true, delay: seconds(keepAliveInitialDelay) };
  if (typeOfService !== undefined) socket._typeOfService = checkInt32(typeOfService, 'options.typeOfService', 0, 255);
  if (settings.noDelay) socket._noDelay = true;
  if (blockList) socket._blockList = toBlockList(blockList, 'options.blockList');
  if (onread) require('internal/net/onread').useOwnBuffer(socket, onread);
  socket.on('end', refuseWritesAfterEnd);

  const bound = settings.handle && adoptBound(settings.handle);
  const given = /** @type {Net.Stream | undefined} */ (settings.handle);
  const handle = bound ?? given ?? (settings.fd === undefined ? null : openDescriptor(settings.fd));
  if (handle === null) return;
  socket._attach(handle);
  if (bound || settings.readable === false) return;
  if (settings.pauseOnCreate) socket.readableFlowing = false;
  else if (!settings.manualStart) socket.read(0);
}

/** @param {number} milliseconds */
function seconds(milliseconds) {
  return milliseconds > 0 ? (milliseconds / 1000) | 0 : 0;
}

/**
 * An end of a socket, unless it has none yet or no longer.
 * @param {Net.Stream | null} handle @param {'getsockname' | 'getpeername'} call
 */
function endOf(handle, call) {
  try {
    return handle && nameOf(handle, call);
  } catch {
    return null;
  }
}

/** @param {number} fd */
function openDescriptor(fd) {
  checkInt32(fd, 'fd', 0);
  const kind = binding.descriptorKind(fd);
  if (kind !== 'TCP' && kind !== 'PIPE') throw nodeError('ERR_INVALID_FD_TYPE', kind);
  return binding.openStream(fd);
}

/** @this {Net.Socket} */
function refuseWritesAfterEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

/** @this {Net.Socket} @param {unknown} chunk @param {unknown} encoding @param {unknown} callback @returns {boolean} */
function writeAfterPeerEnded(chunk, encoding, callback) {
  if (!this.writableEnded) return Duplex.prototype.write.call(this, chunk, encoding, callback);
  const failure = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') process.nextTick(done, failure);
  this.destroy(failure);
  return false;
}

/**
 * Holds a write that has no connection to go to yet, or fails it if none is coming.
 * @param {Net.Socket} socket @param {QueuedWrite[]} chunks @param {Done} callback
 */
function holdWrite(socket, chunks, callback) {
  if (!socket.connecting) return callback(nodeError('ERR_SOCKET_CLOSED'));
  const abandon = () => callback(nodeError('ERR_SOCKET_CLOSED_BEFORE_CONNECTION'));
  socket._heldChunks = chunks;
  socket.once('close', abandon).once('connect', () => {
    socket.off('close', abandon);
    socket._heldChunks = undefined;
    if (socket._handle) socket._handle.writev(chunks, callback);
    else callback(nodeError('ERR_SOCKET_CLOSED'));
  });
}

/** @param {QueuedWrite[]} [chunks] @returns {number} */
function byteCount(chunks = []) {
  const { Buffer } = internalBinding('buffer');
  return chunks.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);
}

/** @this {Net.Socket} @param {boolean} isList @param {unknown} data @param {string} encoding @param {Done} callback */
function writeGeneric(isList, data, encoding, callback) {
  if (isList) SocketClass.prototype._writev?.call(this, /** @type {QueuedWrite[]} */ (data), callback);
  else binding.socketWrite.call(this, data, encoding, callback);
}

/** @param {Net.Socket} socket */
function reportIdle(socket) {
  // Native code switches the timeout off by this property alone, and keeps the timer to use again.
  if (socket.timeout !== 0) socket._onTimeout();
}

/** @param {Net.Socket} socket */
function reportClosed(socket) {
  socket.emit('close');
}

// The defaults are shared, so that an idle connection holds only what differs.
/** @type {Partial<Net.Socket> & ThisType<Net.Socket>} */
const members = {
  connecting: false,
  server: null,
  _server: null,
  _handle: null,
  _parent: null,
  _host: null,
  _hadError: false,
  _peername: null,
  _sockname: null,
  _idleTimer: null,
  _noDelay: false,
  _probing: NO_PROBING,
  _typeOfService: 0,
  _finalBytesRead: 0,
  _finalBytesWritten: 0,

  _createHandle(isPipe) {
    return binding.createStream(isPipe);
  },

  _attach(handle) {
    this._handle = handle;
    handle.attach?.(this);
    if (this._idleTimer) handle.setIdleTimer(this._idleTimer, this.timeout ?? 0);
    if (this._onread) handle.divert(this._onread.receive, this._onread.size);
  },

  connect(...args) {
    if (this.write === writeAfterPeerEnded) this.write = Duplex.prototype.write;
    require('internal/net/connect').connect(this, args);
    return this;
  },

  // When reads bypass the stream's buffer nothing fills up, so pausing has to stop the descriptor itself.
  pause() {
    if (this._handle?.diverted && !this.connecting) this._handle.readStop();
    Duplex.prototype.pause.call(this);
    return this;
  },

  resume() {
    if (this._handle?.diverted && !this.connecting) this._handle.readStart();
    Duplex.prototype.resume.call(this);
    return this;
  },

  _read: binding.socketRead,
  _write: binding.socketWrite,

  get _writeGeneric() {
    return writeGeneric;
  },
  set _writeGeneric(write) {
    require('internal/net/interception').interceptWrites(this, write);
  },

  _startReading() {
    if (!this._handle || this.connecting) return void this.once('connect', this._read);
    const status = this._handle.readStart();
    if (status) this.destroy(internalBinding('errors').errnoError(status, 'read'));
  },

  _holdWrite(chunk, encoding, callback) {
    holdWrite(this, [{ chunk, encoding }], callback);
  },

  _writev(chunks, callback) {
    if (this._handle && !this.connecting) this._handle.writev(chunks, callback);
    else holdWrite(this, chunks, callback);
  },

  _final(callback) {
    if (this.connecting) this.once('connect', () => this._final?.(callback));
    // A `shutdown` that a program has put on the handle says with a number that it is over.
    else if (!this._handle || typeof this._handle.shutdown(callback) === 'number') callback();
  },

  _destroy(cause, callback) {
    const handle = this._handle;
    this.connecting = false;
    this._idleTimer?.close();
    if (handle) {
      this._finalBytesRead = handle.bytesRead;
      this._finalBytesWritten = handle.bytesWritten;
      if (this.resetAndClosing) handle.discardOnClose();
      this.resetAndClosing &&= false;
      handle.close(() => this.emit('close', Boolean(cause)));
      this._handle = null;
      if (this._sockname) this._sockname = null;
    }
    callback(cause);
    if (!handle) process.nextTick(reportClosed, this);
    this._server?._forgetConnection();
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(nodeError('ERR_SOCKET_CLOSED'));
    if (this._handle.kind !== 'TCP') throw nodeError('ERR_INVALID_HANDLE_TYPE');
    if (this.connecting) return this.once('connect', this.resetAndDestroy);
    this.resetAndClosing = true;
    return this.destroy();
  },

  setTimeout(msecs, callback) {
    if (this.destroyed) return this;
    this.timeout = msecs;
    const delay = timerDuration(msecs, 'msecs');
    if (callback !== undefined) checkFunction(callback, 'callback');
    this._idleTimer?.close();
    this._idleTimer = delay === 0 ? null : startTimer(reportIdle, delay, this).unref();
    this._handle?.setIdleTimer(this._idleTimer, delay);
    if (callback === undefined) return this;
    return delay === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  },

  _onTimeout() {
    this.emit('timeout');
  },

  _unrefTimer() {
    this._idleTimer?.refresh();
  },

  setNoDelay(enable) {
    const wanted = enable === undefined || Boolean(enable);
    if (wanted === this._noDelay) return this;
    this._noDelay = wanted;
    this._handle?.setNoDelay?.(wanted);
    return this;
  },

  setKeepAlive(enable, initialDelay, interval, count) {
    if (typeof enable === 'object' && enable !== null) {
      const options = /** @type {Record<string, number | undefined>} */ (enable);
      return this.setKeepAlive(Boolean(options.enable), options.initialDelay, options.interval, options.count);
    }
    const before = this._probing;
    const delay = seconds(initialDelay ?? 0);
    const pause = (interval && seconds(interval)) || undefined;
    const tries = (count && count | 0) || undefined;
    const isSamePace = delay === before.delay && pause === before.interval && tries === before.count;
    if (enable ? before.enable && isSamePace : !before.enable) return this;
    const wanted = { enable: Boolean(enable), delay, interval: pause, count: tries };
    this._probing = wanted;
    this._handle?.setKeepAlive?.(wanted.enable, wanted.delay, wanted.interval, wanted.count);
    return this;
  },

  setTypeOfService(tos) {
    if (Number.isNaN(tos)) throw invalidArgType('tos', 'number', tos);
    this._typeOfService = checkInt32(tos, 'tos', 0, 255);
    if (this._handle?.kind === 'TCP' && !this.connecting) this._handle.typeOfService(tos);
    return this;
  },

  getTypeOfService() {
    return this._handle?.kind === 'TCP' && !this.connecting ? this._handle.typeOfService() : this._typeOfService;
  },

  ref() {
    if (this._handle) this._handle.ref();
    else this.once('connect', this.ref);
    return this;
  },

  unref() {
    if (this._handle) this._handle.unref();
    else this.once('connect', this.unref);
    return this;
  },

  address() {
    return this._getsockname();
  },

  _getsockname() {
    return (this._sockname ??= endOf(this._handle, 'getsockname')) ?? {};
  },

  // The peer's address is kept once known, so that it can still be read after the close.
  _getpeername() {
    if (!this.connecting) this._peername ??= endOf(this._handle, 'getpeername');
    return this._peername ?? {};
  },

  /** @returns {Net.Socket['localAddress']} */
  get localAddress() {
    return this._getsockname().address;
  },
  /** @returns {Net.Socket['localPort']} */
  get localPort() {
    return this._getsockname().port;
  },
  /** @returns {Net.Socket['localFamily']} */
  get localFamily() {
    return this._getsockname().family;
  },
  /** @returns {Net.Socket['remoteAddress']} */
  get remoteAddress() {
    return this._getpeername().address;
  },
  /** @returns {Net.Socket['remotePort']} */
  get remotePort() {
    return this._getpeername().port;
  },
  /** @returns {Net.Socket['remoteFamily']} */
  get remoteFamily() {
    return this._getpeername().family;
  },
  /** @returns {Net.Socket['_connecting']} */
  get _connecting() {
    return this.connecting;
  },
  /** @returns {Net.Socket['pending']} */
  get pending() {
    return !this._handle || this.connecting;
  },
  /** @returns {Net.Socket['bufferSize']} */
  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },
  /** @returns {Net.Socket['bytesRead']} */
  get bytesRead() {
    return this._handle ? this._handle.bytesRead : this._finalBytesRead;
  },
  /** @returns {Net.Socket['bytesWritten']} */
  get bytesWritten() {
    if (!this._writableState) return undefined;
    const sent = this._handle ? this._handle.bytesWritten : this._finalBytesWritten;
    return sent + byteCount(this.writableBuffer) + byteCount(this._heldChunks);
  },
  /** @returns {Net.Socket['readyState']} */
  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },
};

const SocketClass = inherit(Socket, Duplex, members);

module.exports = { Socket: SocketClass, Stream: SocketClass };
