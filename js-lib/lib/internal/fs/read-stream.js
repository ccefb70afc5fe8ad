const { toOptions } = internalBinding('fs');
const { outOfRange } = internalBinding('errors');
const { errorOrDestroy } = internalBinding('stream');
const { checkFunction, checkInteger } = internalBinding('validate');
const Readable = require('internal/stream/readable');
const { BUSY, CALLS, attach, endTransfer, extend } = require('internal/fs/stream');

/** @typedef {import('internal/fs/stream').FileStream} FileStream */

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = toOptions(given);
  options.highWaterMark ??= 64 * 1024;
  attach(this, path, options, 'r');
  checkFunction(this[CALLS].read, 'options.fs.read');

  const { start, end = Infinity } = options;
  if (end !== Infinity) checkInteger(end, 'end', 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  this.end = end;
  this.bytesRead = 0;
  Readable.call(this, options);
}

extend(ReadStream, Readable, '_readableState');

/**
 * @this {FileStream}
 * @param {number} wanted
 */
ReadStream.prototype._read = function (wanted) {
  const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
  if (size <= 0) {
    this.push(null);
    return;
  }
  const chunk = Buffer.allocUnsafeSlow(size);
  this[BUSY] = true;
  this[CALLS].read(this.fd, chunk, 0, size, this.pos, (/** @type {Error} */ error, /** @type {number} */ count) => {
    if (!endTransfer(this, error)) return;
    if (error) errorOrDestroy(this, error);
    else if (count > 0) deliver(this, chunk, count);
    else this.push(null);
  });
};

/**
 * @param {FileStream} stream
 * @param {Buffer} chunk
 * @param {number} count
 */
function deliver(stream, chunk, count) {
  stream.bytesRead += count;
  if (stream.pos !== undefined) stream.pos += count;
  if (count === chunk.length) {
    stream.push(chunk);
    return;
  }
  // A slice would keep the whole chunk's memory.
  const exact = Buffer.allocUnsafeSlow(count);
  chunk.copy(exact);
  stream.push(exact);
}

/**
 * @this {FileStream}
 * @param {Function} [callback]
 */
ReadStream.prototype.close = function (callback) {
  if (typeof callback === 'function') require('internal/stream/finished')(this, callback);
  this.destroy();
};

module.exports = {
  ReadStream,
  FileReadStream: ReadStream,
  /** @type {(path: unknown, options?: unknown) => FileStream} */
  createReadStream: (path, options) => new (require('fs').ReadStream)(path, options),
};
