// net.Socket: a Duplex over a native stream. Incoming bytes are pushed from Rust.
const Duplex = require('internal/stream/duplex');
const { timerDuration, toBlockList } = require('internal/net/arguments');
const inherit = require('internal/shared/inherit');
const { error, errnoError, errnoName, invalidArgValue, typeError } = internalBinding('errors');
const { checkFunction, checkInt32, checkNumber } = internalBinding('validate');
const binding = internalBinding('net');

const OBJECT_MODES = ['objectMode', 'readableObjectMode', 'writableObjectMode'];

/** @this {any} @param {any} [options] @returns {any} */
function Socket(options) {
  if (!(this instanceof Socket)) return new /** @type {any} */ (Socket)(options);
  const settings = typeof options === 'number' ? { fd: options } : { ...options };
  if (settings.objectMode || settings.readableObjectMode || settings.writableObjectMode) {
    const name = /** @type {string} */ (OBJECT_MODES.find((mode) => settings[mode]));
    throw invalidArgValue(`options.${name}`, settings[name], 'is not supported');
  }
  settings.allowHalfOpen = Boolean(settings.allowHalfOpen);
  settings.autoDestroy = true;
  // The close event waits for the descriptor, and strings are encoded as they are written.
  settings.emitClose = false;
  settings.decodeStrings = false;
  Duplex.call(this, settings);
  adopt(this, settings);
}

/** @param {any} socket @param {any} settings */
function adopt(socket, settings) {
  const { keepAliveInitialDelay: delay, onread, blockList } = settings;
  if (delay !== undefined) {
    checkNumber(delay, 'options.keepAliveInitialDelay');
    socket._keepAliveDelay = ~~(Math.max(delay, 0) / 1000);
  }
  if (settings.keepAlive) socket._keepAlive = true;
  if (settings.noDelay) socket._noDelay = true;
  if (blockList) socket._blockList = toBlockList(blockList, 'options.blockList');
  if (onread) require('internal/net/onread').useOwnBuffer(socket, onread);
  socket.on('end', refuseWritesAfterEnd);

  const handle = settings.handle ?? (settings.fd === undefined ? null : openDescriptor(settings.fd));
  if (handle === null) return;
  socket._attach(handle);
  if (settings.readable === false) return;
  if (settings.pauseOnCreate) socket.readableFlowing = false;
  else if (!settings.manualStart) socket.read(0);
}

/** @param {number} fd */
function openDescriptor(fd) {
  checkInt32(fd, 'fd', 0);
  const kind = binding.descriptorKind(fd);
  if (kind !== 'TCP' && kind !== 'PIPE') throw typeError('ERR_INVALID_FD_TYPE', `Unsupported fd type: ${kind}`);
  return binding.openStream(fd);
}

/** @this {any} */
function refuseWritesAfterEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

/**
 * @this {any}
 * @param {unknown} chunk
 * @param {unknown} encoding
 * @param {unknown} callback
 * @returns {boolean}
 */
function writeAfterPeerEnded(chunk, encoding, callback) {
  if (!this.writableEnded) return Duplex.prototype.write.call(this, chunk, encoding, callback);
  const failure = error('EPIPE', 'This socket has been ended by the other party');
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') process.nextTick(done, failure);
  this.destroy(failure);
  return false;
}

/**
 * Holds a write that has no connection to go to yet, or fails it if none is coming.
 * @param {any} socket
 * @param {{ chunk: any, encoding: string }[]} chunks
 * @param {(error?: Error) => void} callback
 */
function holdWrite(socket, chunks, callback) {
  if (!socket.connecting) return callback(closedError());
  const abandon = () =>
    callback(error('ERR_SOCKET_CLOSED_BEFORE_CONNECTION', 'Socket closed before the connection was established'));
  socket._heldChunks = chunks;
  socket.once('close', abandon).once('connect', () => {
    socket.off('close', abandon);
    socket._heldChunks = undefined;
    if (socket._handle) socket._handle.writev(chunks, callback);
    else callback(closedError());
  });
}

/** @returns {Error} */
function closedError() {
  return error('ERR_SOCKET_CLOSED', 'Socket is closed');
}

/** @param {{ chunk: any, encoding: any }[]} [chunks] @returns {number} */
function byteCount(chunks = []) {
  const { Buffer } = internalBinding('buffer');
  return chunks.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);
}

/** @param {any} socket */
function reportIdle(socket) {
  // Native code switches the timeout off by this property alone, and keeps the timer to use again.
  if (socket.timeout !== 0) socket._onTimeout();
}

/** @param {any} socket */
function reportClosed(socket) {
  socket.emit('close');
}

// The defaults are shared, so that an idle connection holds only what differs.
inherit(Socket, Duplex, {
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
  _keepAlive: false,
  _keepAliveDelay: 0,
  _finalBytesRead: 0,
  _finalBytesWritten: 0,

  /** @param {boolean} isPipe */
  _createHandle(isPipe) {
    return binding.createStream(isPipe);
  },

  /** @param {any} handle */
  _attach(handle) {
    this._handle = handle;
    handle.attach?.(this);
    if (this._idleTimer) handle.setIdleTimer(this._idleTimer, this.timeout);
    if (this._onread) handle.divert(this._onread.receive, this._onread.size);
  },

  /** @param {...any} args */
  connect(...args) {
    if (this.write === writeAfterPeerEnded) this.write = Duplex.prototype.write;
    require('internal/net/connect').connect(this, args);
    return this;
  },

  // When reads bypass the stream's buffer nothing fills up, so pausing has to stop the descriptor itself.
  pause() {
    if (this._handle?.diverted && !this.connecting) this._handle.readStop();
    return Duplex.prototype.pause.call(this);
  },

  resume() {
    if (this._handle?.diverted && !this.connecting) this._handle.readStart();
    return Duplex.prototype.resume.call(this);
  },

  _read: binding.socketRead,
  _write: binding.socketWrite,

  _startReading() {
    const handle = this._handle;
    if (!handle || this.connecting) return void this.once('connect', this._read);
    const status = handle.readStart();
    if (status < 0) this.destroy(errnoError(status, 'read'));
  },

  /** @param {any} chunk @param {string} encoding @param {(error?: Error) => void} callback */
  _holdWrite(chunk, encoding, callback) {
    holdWrite(this, [{ chunk, encoding }], callback);
  },

  /** @param {{ chunk: any, encoding: string }[]} chunks @param {(error?: Error) => void} callback */
  _writev(chunks, callback) {
    if (this._handle && !this.connecting) this._handle.writev(chunks, callback);
    else holdWrite(this, chunks, callback);
  },

  /** @param {(error?: Error) => void} callback */
  _final(callback) {
    if (this.connecting) return void this.once('connect', () => this._final(callback));
    if (!this._handle) return callback();
    const status = this._handle.shutdown(callback);
    if (status < 0) callback(errnoName(status) === 'ENOTCONN' ? undefined : errnoError(status, 'shutdown'));
  },

  /** @param {Error | null} cause @param {(error: Error | null) => void} callback */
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
    if (!this._handle) return this.destroy(closedError());
    if (this._handle.kind !== 'TCP') throw typeError('ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    if (this.connecting) return this.once('connect', this.resetAndDestroy);
    this.resetAndClosing = true;
    return this.destroy();
  },

  /** @param {number} msecs @param {Function} [callback] */
  setTimeout(msecs, callback) {
    if (this.destroyed) return this;
    this.timeout = msecs;
    const delay = timerDuration(msecs, 'msecs');
    if (callback !== undefined) checkFunction(callback, 'callback');
    this._idleTimer?.close();
    this._idleTimer = delay === 0 ? null : internalBinding('timers').setTimeout(reportIdle, delay, this).unref();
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

  /** @param {unknown} [enable] */
  setNoDelay(enable = true) {
    const wanted = Boolean(enable);
    if (wanted === this._noDelay) return this;
    this._noDelay = wanted;
    this._handle?.setNoDelay?.(wanted);
    return this;
  },

  /** @param {unknown} [enable] @param {number} [initialDelay] */
  setKeepAlive(enable, initialDelay = 0) {
    const wanted = Boolean(enable);
    const seconds = ~~(initialDelay / 1000);
    const changed = wanted !== this._keepAlive || (wanted && seconds !== this._keepAliveDelay);
    if (!changed) return this;
    this._keepAlive = wanted;
    this._keepAliveDelay = seconds;
    this._handle?.setKeepAlive?.(wanted, seconds);
    return this;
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
    if (!this._sockname && this._handle?.getsockname?.((this._sockname = {})) < 0) this._sockname = null;
    return this._sockname ?? {};
  },

  // The peer's address is kept once known, so that it can still be read after the close.
  _getpeername() {
    if (this.connecting) return this._peername ?? {};
    if (!this._peername && this._handle?.getpeername?.((this._peername = {})) < 0) this._peername = null;
    return this._peername ?? {};
  },

  get localAddress() {
    return this.address().address;
  },
  get localPort() {
    return this.address().port;
  },
  get localFamily() {
    return this.address().family;
  },
  get remoteAddress() {
    return this._getpeername().address;
  },
  get remotePort() {
    return this._getpeername().port;
  },
  get remoteFamily() {
    return this._getpeername().family;
  },
  get _connecting() {
    return this.connecting;
  },
  get pending() {
    return !this._handle || this.connecting;
  },
  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },
  get bytesRead() {
    return this._handle ? this._handle.bytesRead : this._finalBytesRead;
  },
  get bytesWritten() {
    if (!this._writableState) return undefined;
    const sent = this._handle ? this._handle.bytesWritten : this._finalBytesWritten;
    return sent + byteCount(this.writableBuffer) + byteCount(this._heldChunks);
  },
  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },
});

module.exports = { Socket: /** @type {any} */ (Socket), Stream: /** @type {any} */ (Socket) };
