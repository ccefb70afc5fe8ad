const { toOptions } = internalBinding('fs');
const { error: codedError } = internalBinding('errors');
const { checkBoolean, checkFunction } = internalBinding('validate');
const Writable = require('internal/stream/writable');
const { BUSY, CALLS, attach, endTransfer, extend } = require('internal/fs/stream');

/** @typedef {import('internal/fs/stream').FileStream} FileStream */
/** @typedef {(error?: Error | null) => void} Done */

/** How many writes in a row may take nothing, as a full pipe's do, before the stream gives up. */
const MAX_STALLS = 5;

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = toOptions(given);
  options.decodeStrings = true;
  attach(this, path, options, 'w');

  const { write, writev, fsync } = this[CALLS];
  if (write || !writev) checkFunction(write, 'options.fs.write');
  if (writev) checkFunction(writev, 'options.fs.writev');
  else Object.assign(this, { _writev: null });
  this.flush = checkBoolean(options.flush ?? false, 'options.flush');
  if (this.flush) checkFunction(fsync, 'options.fs.fsync');
  this.bytesWritten = 0;
  Writable.call(this, options);
  if (options.encoding) Writable.prototype.setDefaultEncoding.call(this, options.encoding);
}

extend(WriteStream, Writable, '_writableState');

/**
 * What is left of `chunks` after `count` bytes.
 * @param {Buffer[]} chunks
 * @param {number} count
 */
function skipBytes(chunks, count) {
  let index = 0;
  while (index < chunks.length && count >= chunks[index].length) count -= chunks[index++].length;
  const rest = chunks.slice(index);
  if (rest.length > 0) rest[0] = /** @type {Buffer} */ (rest[0].subarray(count));
  return rest;
}

/**
 * Writes until nothing of `chunks` is left.
 * @param {FileStream} stream
 * @param {'write' | 'writev'} method
 * @param {Buffer[]} chunks
 * @param {Done} done
 */
function writeOut(stream, method, chunks, done, stalls = 0) {
  /** @type {(error: NodeError | null, count: number) => void} */
  const afterWrite = (error, count) => {
    if (stream.destroyed) {
      return finish(stream, error ?? internalBinding('errors').nodeError('ERR_STREAM_DESTROYED', method), done);
    }
    if (error && error.code !== 'EAGAIN') return finish(stream, error, done);
    const written = error ? 0 : count;
    stream.bytesWritten += written;
    if (stream.pos !== undefined) stream.pos += written;
    const rest = skipBytes(chunks, written);
    if (rest.length === 0) return finish(stream, undefined, done);
    if (written === 0 && stalls === MAX_STALLS)
      return finish(stream, codedError('ERR_SYSTEM_ERROR', `${method} failed`), done);
    return writeOut(stream, method, rest, done, written === 0 ? stalls + 1 : 0);
  };
  stream[BUSY] = true;
  if (method === 'writev') stream[CALLS].writev(stream.fd, chunks, stream.pos, afterWrite);
  else stream[CALLS].write(stream.fd, chunks[0], 0, chunks[0].length, stream.pos, afterWrite);
}

/**
 * @param {FileStream} stream
 * @param {Error | undefined} error
 * @param {Done} done
 */
function finish(stream, error, done) {
  // The writer hears of its own write before a waiting `destroy` goes on.
  if (stream.destroyed) done(error);
  if (endTransfer(stream, error)) done(error);
}

/**
 * @this {FileStream}
 * @param {Buffer} chunk
 * @param {string} _encoding
 * @param {Done} done
 */
WriteStream.prototype._write = function (chunk, _encoding, done) {
  writeOut(this, this[CALLS].write ? 'write' : 'writev', [chunk], done);
};

/**
 * @this {FileStream}
 * @param {{ chunk: Buffer }[]} writes
 * @param {Done} done
 */
WriteStream.prototype._writev = function (writes, done) {
  writeOut(
    this,
    'writev',
    writes.map(({ chunk }) => chunk),
    done,
  );
};

/**
 * @this {FileStream}
 * @param {Function} [callback]
 */
WriteStream.prototype.close = function (callback) {
  if (callback && this.closed) {
    process.nextTick(callback);
    return;
  }
  if (callback) this.on('close', callback);
  if (!this.autoClose) this.on('finish', this.destroy);
  this.end();
};

WriteStream.prototype.destroySoon = Writable.prototype.end;

module.exports = {
  WriteStream,
  FileWriteStream: WriteStream,
  /** @type {(path: unknown, options?: unknown) => FileStream} */
  createWriteStream: (path, options) => new (require('fs').WriteStream)(path, options),
};
