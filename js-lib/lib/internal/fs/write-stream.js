const { publicModule: fs, toOptions } = internalBinding('fs');
const { nodeError } = internalBinding('errors');
const { checkBoolean, checkFunction } = internalBinding('validate');
const inherit = require('internal/shared/inherit');
const Writable = require('internal/stream/writable');
const { addFileMembers, attach, endTransfer } = require('internal/fs/stream');
const STATE = require('internal/fs/stream-state');

/** How many writes in a row may take nothing, as a full pipe's do, before the stream gives up. */
const MAX_STALLS = 5;

/** @this {FileWriteStream} @param {unknown} path @param {unknown} [given] */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  /** @type {FileStreamOptions} */
  const options = toOptions(given);
  options.decodeStrings = true;
  attach(this, path, options, 'w');

  /** @type {Partial<StreamCalls>} */
  const { write, writev, fsync } = this[STATE].calls;
  if (write || !writev) checkFunction(write, 'options.fs.write');
  if (writev) checkFunction(writev, 'options.fs.writev');
  else Object.assign(this, { _writev: null });
  this.flush = checkBoolean(options.flush ?? false, 'options.flush');
  if (this.flush) checkFunction(fsync, 'options.fs.fsync');
  this.bytesWritten = 0;
  Writable.call(this, options);
  if (options.encoding) Writable.prototype.setDefaultEncoding.call(this, options.encoding);
}

const FileWriteStream = inherit(WriteStream, Writable, {
  _write(chunk, _encoding, done) {
    writeOut(this, typeof this[STATE].calls.write === 'function' ? 'write' : 'writev', [chunk], done);
  },

  _writev(writes, done) {
    const chunks = writes.map(({ chunk }) => chunk);
    writeOut(this, 'writev', chunks, done);
  },

  close(callback) {
    if (callback && this.closed) {
      process.nextTick(callback);
      return;
    }
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', this.destroy);
    this.end();
  },
});
Object.assign(FileWriteStream.prototype, { destroySoon: Writable.prototype.end });
addFileMembers(FileWriteStream, 'WriteStream', (stream) => stream._writableState);

/** What is left of `chunks` after `count` bytes. @param {Buffer[]} chunks @param {number} count */
function skipBytes(chunks, count) {
  let index = 0;
  while (index < chunks.length && count >= chunks[index].length) count -= chunks[index++].length;
  const rest = chunks.slice(index);
  if (rest.length > 0) rest[0] = rest[0].subarray(count);
  return rest;
}

/**
 * Writes until nothing of `chunks` is left.
 * @param {FileWriteStream} stream @param {'write' | 'writev'} method @param {Buffer[]} chunks @param {Done} done
 */
function writeOut(stream, method, chunks, done, stalls = 0) {
  /** @type {Counted} */
  const afterWrite = (error, count) => {
    if (stream.destroyed) return finish(stream, error ?? nodeError('ERR_STREAM_DESTROYED', method), done);
    if (error && error.code !== 'EAGAIN') return finish(stream, error, done);
    const written = error ? 0 : count;
    stream.bytesWritten += written;
    if (stream.pos !== undefined) stream.pos += written;
    const rest = skipBytes(chunks, written);
    if (rest.length === 0) return finish(stream, undefined, done);
    if (written === 0 && stalls === MAX_STALLS) {
      return finish(stream, nodeError('ERR_SYSTEM_ERROR', `${method} failed`), done);
    }
    return writeOut(stream, method, rest, done, written === 0 ? stalls + 1 : 0);
  };
  const state = stream[STATE];
  state.isBusy = true;
  if (method === 'writev') state.calls.writev(stream.fd, chunks, stream.pos, afterWrite);
  else state.calls.write(stream.fd, chunks[0], 0, chunks[0].length, stream.pos, afterWrite);
}

/** @param {FileWriteStream} stream @param {Error | undefined} error @param {Done} done */
function finish(stream, error, done) {
  // The writer hears of its own write before a waiting `destroy` goes on.
  if (stream.destroyed) done(error);
  if (endTransfer(stream, error)) done(error);
}

module.exports = {
  WriteStream: FileWriteStream,
  FileWriteStream,
  /** @type {FsModule['createWriteStream']} */
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
};
