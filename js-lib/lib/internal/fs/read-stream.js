const { publicModule: fs, toOptions } = internalBinding('fs');
const { outOfRange } = internalBinding('errors');
const { errorOrDestroy } = internalBinding('stream');
const { checkFunction, checkInteger } = internalBinding('validate');
const inherit = require('internal/shared/inherit');
const Readable = require('internal/stream/readable');
const { addFileMembers, attach, endTransfer } = require('internal/fs/stream');
const STATE = require('internal/fs/stream-state');

/** @this {FileReadStream} @param {unknown} path @param {unknown} [given] */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  /** @type {FileStreamOptions} */
  const options = toOptions(given);
  options.highWaterMark ??= 64 * 1024;
  attach(this, path, options, 'r');
  checkFunction(this[STATE].calls.read, 'options.fs.read');

  const { start, end = Infinity } = options;
  if (end !== Infinity) checkInteger(end, 'end', 0);
  if (start !== undefined && start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  this.end = end;
  this.bytesRead = 0;
  Readable.call(this, options);
}

const FileReadStream = inherit(ReadStream, Readable, {
  _read(wanted) {
    const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) {
      this.push(null);
      return;
    }
    const chunk = Buffer.allocUnsafeSlow(size);
    const state = this[STATE];
    state.isBusy = true;
    state.calls.read(this.fd, chunk, 0, size, this.pos, (error, count) => {
      if (!endTransfer(this, error)) return;
      if (error) errorOrDestroy(this, error);
      else if (count > 0) deliver(this, chunk, count);
      else this.push(null);
    });
  },

  close(callback) {
    if (typeof callback === 'function') require('internal/stream/finished')(/** @type {Readable} */ (this), callback);
    this.destroy();
  },
});
addFileMembers(FileReadStream, 'ReadStream', (stream) => stream._readableState);

/** @param {FileReadStream} stream @param {Buffer} chunk @param {number} count */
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

module.exports = {
  ReadStream: FileReadStream,
  FileReadStream,
  /** @type {FsModule['createReadStream']} */
  createReadStream: (path, options) => new fs.ReadStream(path, options),
};
