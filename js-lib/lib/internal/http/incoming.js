// IncomingMessage. The binding keeps the head and builds `headers` and its relatives on first use. Most requests are
// never read as streams, so a parsed message gets its Readable state only when something asks for it.

const { connectionReset } = require('internal/http/common');
const inherit = require('internal/shared/inherit');
const Readable = require('internal/stream/readable');

const binding = internalBinding('http');

/** @this {Http.Incoming} @param {Http.Socket} [socket] */
function IncomingMessage(socket) {
  this.socket = socket;
  binding.initIncoming(this);
}

/**
 * Finishes `destroy`. An aborted message is an error only to those who listen for one.
 * @param {Http.Incoming} message @param {Error | null | undefined} error
 * @param {(error?: Error | null) => void} callback
 */
function reportDestroyed(message, error, callback) {
  callback(message.listenerCount('error') > 0 ? error : undefined);
}

/**
 * Goes on with the `destroy` of a message that was aborted or has an error. An aborted one takes its socket with it.
 * @param {Http.Incoming} message @param {Error | null} error @param {(error?: Error | null) => void} callback
 */
function windUp(message, error, callback) {
  const { socket } = message;
  if (!message.aborted || !socket || socket.destroyed) {
    process.nextTick(reportDestroyed, message, error, callback);
    return;
  }
  socket.destroy(error);
  const finished = require('internal/stream/finished');
  const stopWatching = finished(socket, (/** @type {NodeError | null | undefined} */ failure) => {
    stopWatching();
    const cause = failure && failure.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? failure : error;
    process.nextTick(reportDestroyed, message, cause, callback);
  });
}

/** @param {Http.Incoming} message */
function abortControllerOf(message) {
  message._abortController ??= new AbortController();
  if (message._cutOff) message._abortController.abort();
  return message._abortController;
}

const IncomingMessageClass = inherit(IncomingMessage, Readable, {
  aborted: false,
  method: null,
  url: '',
  statusCode: null,
  statusMessage: null,
  _consuming: false,

  /** @returns {Http.Incoming['connection']} */
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },

  /** @returns {Http.Incoming['client']} */
  get client() {
    return this.socket;
  },
  set client(value) {
    Object.defineProperty(this, 'client', { value, writable: true, enumerable: true, configurable: true });
  },
  /** Aborted if the connection closes before the exchange is over. @returns {Http.Incoming['signal']} */
  get signal() {
    return abortControllerOf(this).signal;
  },

  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(msecs);
    return this;
  },

  _addHeaderLines(lines, count) {
    if (!lines?.length) return;
    this[this.complete ? 'rawTrailers' : 'rawHeaders'] = lines;
    const merged = this.complete ? this.trailers : this.headers;
    const distinct = this.complete ? this.trailersDistinct : this.headersDistinct;
    for (let index = 0; index < count; index += 2) {
      this._addHeaderLine(lines[index], lines[index + 1], merged);
      (distinct[lines[index].toLowerCase()] ??= []).push(lines[index + 1]);
    }
  },
});

binding.defineIncoming(IncomingMessageClass.prototype, internalBinding('stream').initReadable, windUp);

/** Destroys a message whose connection closed under it. @param {Http.Incoming} message */
function abort(message) {
  message.destroy(connectionReset('aborted'));
  message._cutOff = true;
  message._abortController?.abort();
}

module.exports = { IncomingMessage: IncomingMessageClass, abort };
