// OutgoingMessage. Headers, `write` and `end` are native; what is here is built on top of them.

const { headersSent } = require('internal/http/common');
const inherit = require('internal/shared/inherit');
const Stream = require('internal/stream/legacy');

const binding = internalBinding('http');
const { invalidArgType, nodeError } = internalBinding('errors');
const { getDefaultHighWaterMark } = internalBinding('stream');

/** @this {Http.Outgoing} @param {Http.OutgoingOptions} [options] */
function OutgoingMessage(options) {
  binding.initOutgoing(this, options);
}

/**
 * Calls `action` with a message's socket, as soon as it has one.
 * @param {Http.Outgoing} message @param {(socket: Http.Socket) => void} action
 */
function withSocket(message, action) {
  if (message.socket) action(message.socket);
  else message.once('socket', action);
}

const OutgoingMessageClass = inherit(OutgoingMessage, Stream, {
  // This stays true after the end, since code written for old streams relies on it.
  writable: true,
  _defaultKeepAlive: true,

  /** @returns {Http.Outgoing['connection']} */
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  /** @returns {Http.Outgoing['writableEnded']} */
  get writableEnded() {
    return this.finished;
  },
  /** @returns {Http.Outgoing['writableObjectMode']} */
  get writableObjectMode() {
    return false;
  },

  appendHeader(name, value) {
    if (this.headersSent) throw headersSent('append');
    binding.validateHeaderName(name);
    binding.validateHeaderValue(name, value);
    const present = this.getHeader(name);
    if (present === undefined) return this.setHeader(name, value);
    const spelling = this.getRawHeaderNames()[this.getHeaderNames().indexOf(name.toLowerCase())];
    return this.setHeader(spelling, [present, value].flat());
  },

  setHeaders(headers) {
    if (this.headersSent) throw headersSent('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader('set-cookie', cookies.flat()) : this;
  },

  flushHeaders() {
    if (!this.headersSent) this._implicitHeader();
    this._send('');
  },

  cork() {
    this.writableCorked++;
    this.socket?.cork();
  },

  uncork() {
    if (this.writableCorked > 0) this.writableCorked--;
    binding.closeChunk(this);
    this.socket?.uncork();
  },

  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    withSocket(this, (socket) => socket.setTimeout(msecs));
    return this;
  },

  destroy(cause) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = cause;
    binding.handOver(this);
    withSocket(this, (socket) => socket.destroy(cause));
    return this;
  },

  pipe() {
    this.emit('error', nodeError('ERR_STREAM_CANNOT_PIPE'));
  },

  _renderHeaders() {
    if (this._header) throw headersSent('render');
    return Object.fromEntries(this.getRawHeaderNames().map((name) => [name, this.getHeader(name)]));
  },

  _implicitHeader() {
    throw nodeError('ERR_METHOD_NOT_IMPLEMENTED', '_implicitHeader()');
  },

  [Symbol.for('nodejs.rejection')](/** @type {Error} */ cause) {
    this.destroy(cause);
  },
});

binding.defineOutgoing(OutgoingMessageClass.prototype, getDefaultHighWaterMark);

module.exports = { OutgoingMessage: OutgoingMessageClass, withSocket };
