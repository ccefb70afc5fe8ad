// Sockets over a terminal.
const { Socket } = require('internal/net/socket');
const inherit = require('internal/shared/inherit');
const { errnoError, nodeError } = internalBinding('errors');
const { descriptorKind, openStream, EINVAL } = internalBinding('net');
const { checkInteger } = internalBinding('validate');
const { colorDepth, setRawMode, windowSize } = internalBinding('stdio');

/** @param {number} fd */
function openTerminal(fd) {
  if (fd >> 0 !== fd || fd < 0) throw nodeError('ERR_INVALID_FD', fd);
  const kind = descriptorKind(fd);
  if (kind !== 'FILE' && kind !== 'UNKNOWN') return openStream(fd);
  throw require('internal/net/errors').systemError('ERR_TTY_INIT_FAILED', EINVAL, 'uv_tty_init');
}

/**
 * @this {any}
 * @param {number} fd
 * @param {object} [options]
 * @returns {any}
 */
function ReadStream(fd, options) {
  if (!new.target && !(this instanceof ReadStream)) return Reflect.construct(ReadStream, [fd, options]);
  // Nothing is read ahead, since what is typed may be meant for another program.
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true, ...options });
  this.isRaw = false;
  this.isTTY = true;
}

inherit(ReadStream, Socket, {
  /** @param {unknown} mode */
  setRawMode(mode) {
    const status = this._handle ? setRawMode(this._handle.fd, Boolean(mode)) : 0;
    if (status < 0) this.emit('error', errnoError(status, 'setRawMode'));
    else this.isRaw = Boolean(mode);
    return this;
  },
});

/** @this {any} @param {number} fd @returns {any} */
function WriteStream(fd) {
  if (!new.target && !(this instanceof WriteStream)) return Reflect.construct(WriteStream, [fd]);
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true });
  const size = windowSize(fd);
  if (size) Object.assign(this, size);
}

inherit(WriteStream, Socket, {
  isTTY: true,

  _refreshSize() {
    const size = windowSize(this._handle.fd);
    if (!size || (size.columns === this.columns && size.rows === this.rows)) return;
    Object.assign(this, size).emit('resize');
  },

  /** @param {object} [env] @returns {number} bits per colour */
  getColorDepth(env = process.env) {
    return colorDepth(env);
  },

  /** @param {any} [count] @param {object} [env] @returns {boolean} */
  hasColors(count, env) {
    const countOmitted = env === undefined && (count === undefined || (typeof count === 'object' && count !== null));
    if (countOmitted) return 2 ** colorDepth(count ?? process.env) >= 16;
    checkInteger(count, 'count', 2);
    return 2 ** colorDepth(env ?? process.env) >= count;
  },

  getWindowSize() {
    return [this.columns, this.rows];
  },

  /** @param {number} x @param {number} [y] @param {Function} [callback] */
  cursorTo(x, y, callback) {
    return require('readline').cursorTo(this, x, y, callback);
  },

  /** @param {number} dx @param {number} dy @param {Function} [callback] */
  moveCursor(dx, dy, callback) {
    return require('readline').moveCursor(this, dx, dy, callback);
  },

  /** @param {number} direction @param {Function} [callback] */
  clearLine(direction, callback) {
    return require('readline').clearLine(this, direction, callback);
  },

  /** @param {Function} [callback] */
  clearScreenDown(callback) {
    return require('readline').clearScreenDown(this, callback);
  },
});

module.exports = { ReadStream, WriteStream };
