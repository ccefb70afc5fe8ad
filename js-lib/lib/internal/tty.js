// Sockets over a terminal.
const { Socket } = require('internal/net/socket');
const inherit = require('internal/shared/inherit');
const { nodeError } = internalBinding('errors');
const { descriptorKind, openStream, EINVAL } = internalBinding('net');
const { checkInteger } = internalBinding('validate');
const { colorDepth, setRawMode, windowSize } = internalBinding('stdio');

/** @param {number} fd */
function openTerminal(fd) {
  if (fd >> 0 !== fd || fd < 0) throw nodeError('ERR_INVALID_FD', fd);
  const kind = descriptorKind(fd);
  if (kind !== 'FILE' && kind !== 'UNKNOWN') return openStream(fd);
  throw require('internal/shared/system-error').systemError('ERR_TTY_INIT_FAILED', EINVAL, 'uv_tty_init');
}

/** @this {TerminalInput} @param {number} fd @param {Net.SocketOptions} [options] @returns {TerminalInput | void} */
function ReadStream(fd, options) {
  if (!new.target && !(this instanceof ReadStream)) return Reflect.construct(ReadStream, [fd, options]);
  // Nothing is read ahead, since what is typed may be meant for another program.
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true, ...options });
  this.isRaw = false;
  this.isTTY = true;
}

const Input = inherit(ReadStream, Socket, {
  setRawMode(mode) {
    try {
      if (this._handle) setRawMode(this._handle.fd, Boolean(mode));
    } catch (error) {
      this.emit('error', error);
      return this;
    }
    this.isRaw = Boolean(mode);
    return this;
  },
});

/** @this {TerminalOutput} @param {number} fd @returns {TerminalOutput | void} */
function WriteStream(fd) {
  if (!new.target && !(this instanceof WriteStream)) return Reflect.construct(WriteStream, [fd]);
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true });
  const size = windowSize(fd);
  if (size) Object.assign(this, size);
}

/** @type {Class<TerminalOutput, [fd: number]>} */
const Output = inherit(WriteStream, Socket, {
  isTTY: true,

  _refreshSize() {
    const size = this._handle && windowSize(this._handle.fd);
    if (!size || (size.columns === this.columns && size.rows === this.rows)) return;
    Object.assign(this, size).emit('resize');
  },

  getColorDepth(env = process.env) {
    return colorDepth(env);
  },

  hasColors(count, env) {
    if (env === undefined && (count === undefined || (typeof count === 'object' && count !== null))) {
      return 2 ** colorDepth(count ?? process.env) >= 16;
    }
    return checkInteger(count, 'count', 2) <= 2 ** colorDepth(env ?? process.env);
  },

  getWindowSize() {
    return [this.columns, this.rows];
  },

  cursorTo(x, y, callback) {
    return require('readline').cursorTo(this, x, y, callback);
  },

  moveCursor(dx, dy, callback) {
    return require('readline').moveCursor(this, dx, dy, callback);
  },

  clearLine(direction, callback) {
    return require('readline').clearLine(this, direction, callback);
  },

  clearScreenDown(callback) {
    return require('readline').clearScreenDown(this, callback);
  },
});

module.exports = { ReadStream: Input, WriteStream: Output };
