// The stream classes of `zlib`.
const Transform = require('internal/stream/transform');
const inherit = require('internal/shared/inherit');
const { KINDS, bounded, open, toBytes } = require('internal/zlib/options');

/** How things stand after a step: see `Next` in the binding. */
const AGAIN = 1;
const LEFTOVER = 2;
const SYNC_FLUSH = 2;

/** The empty chunks that carry a flush through the queue of writes. @type {WeakMap<Buffer, Flush>} */
const flushes = new WeakMap();

/** @typedef {{ mode: number, after?: () => void }} Flush */

/** @param {ZlibStream} stream @param {Flush} flush @param {Function} [callback] */
function queueFlush(stream, flush, callback) {
  if (stream.writableFinished) {
    if (callback) process.nextTick(callback);
  } else if (stream.writableEnded) {
    if (callback) stream.once('end', callback);
  } else {
    const marker = Buffer.alloc(0);
    flushes.set(marker, flush);
    stream.write(marker, '', callback);
  }
}

/**
 * Takes `chunk` through the codec one trip at a time, pushing the output of each.
 * @param {ZlibStream} stream @param {ArrayBufferView | ArrayBuffer} chunk @param {Flush} flush @param {Done} done
 */
function convert(stream, chunk, { mode, after }, done) {
  const handle = stream._handle;
  if (!handle) return process.nextTick(done);
  const again = () => handle.step(undefined, mode, stepped);

  /** @type {Parameters<ZlibHandle['step']>[2]} */
  const stepped = (error, output, next) => {
    if (stream.destroyed) return done();
    if (error) return stream.destroy(error);
    stream.bytesWritten = handle.bytesRead();
    const wanted = output.length === 0 || stream.push(output);
    if (stream.destroyed) return done();
    if (next === AGAIN) return wanted ? again() : void (stream._stalled = again);
    if (next === LEFTOVER) stream.push(null);
    after?.();
    return done();
  };

  handle.step(chunk, mode, stepped);
}

/**
 * Node's private `writeSync`, for a caller that fills one chunk after another. It gives what is left of the input and the room.
 * @param {ZlibHandle} handle
 * @returns {(mode: number, input: Buffer, inStart: number, inLength: number, out: Buffer, outStart: number, room: number) => number[]}
 */
function writerFor(handle) {
  let hasInput = false;
  return (mode, input, inStart, inLength, out, outStart, room) => {
    const readBefore = handle.bytesRead();
    let written = 0;
    do {
      const [output, next] = handle.stepSync(hasInput ? undefined : input.subarray(inStart, inStart + inLength), mode);
      out.set(output, outStart + written);
      written += output.length;
      hasInput = next === AGAIN;
    } while (hasInput && written < room);
    return [inLength - (handle.bytesRead() - readBefore), room - written];
  };
}

/** @this {ZlibStream} @param {ZlibKind} kind @param {ZlibOptions} [options] */
function ZlibBase(kind, options) {
  const job = open(kind, options);
  const asBytes = { encoding: null, objectMode: false, writableObjectMode: false, flush: undefined };
  Transform.call(this, options && { ...options, ...asBytes });
  Object.defineProperties(this, { _job: { value: job }, _stalled: { writable: true } });
  this._handle = job.handle;
  this._chunkSize = job.settings.chunkSize;
  this._level = job.settings.level;
  this._strategy = job.settings.strategy;
  this.bytesWritten = 0;
}

const Base = inherit(ZlibBase, Transform, {
  /** @returns {ZlibStream['_closed']} */
  get _closed() {
    return !this._handle;
  },

  /** Not public, but pngjs takes it and then drives the handle by itself. @returns {Buffer} */
  get _outBuffer() {
    const handle = openHandle(this);
    handle.writeSync ??= writerFor(handle);
    return Buffer.alloc(this._chunkSize);
  },

  _outOffset: 0,

  _transform(chunk, encoding, done) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
    const flush = (bytes.length === 0 && flushes.get(bytes)) || { mode: this._job.flush };
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    convert(this, bytes, isLast ? { mode: this._job.finishFlush } : flush, done);
  },

  _read(size) {
    const stalled = this._stalled;
    this._stalled = undefined;
    stalled?.();
    Transform.prototype._read.call(this, size);
  },

  // With a `_final` of its own, the stream emits `finish` without waiting for its output to be read.
  _final(done) {
    done();
  },

  _flush(done) {
    this._transform(Buffer.alloc(0), '', done);
  },

  _destroy(error, done) {
    closeHandle(this);
    done(error);
  },

  /** Not public, but packages such as minizlib are built on it. */
  _processChunk(chunk, mode, done) {
    if (typeof done === 'function') return convert(this, chunk, { mode }, done);
    const handle = openHandle(this);
    try {
      return handle.processSync(toBytes(chunk, 'chunk'), mode, this._job.limit);
    } finally {
      closeHandle(this);
    }
  },

  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { highest, full } = this._job.format;
    queueFlush(this, { mode: bounded(kind, 'kind', 0, highest, full) }, callback);
  },

  reset() {
    openHandle(this).reset();
  },

  close(callback) {
    if (callback) require('internal/stream/finished')(this, callback);
    this.destroy();
  },
});

/** @this {ZlibStream} @param {unknown} newLevel @param {unknown} newStrategy @param {Function} [callback] */
function params(newLevel, newStrategy, callback) {
  const level = bounded(newLevel, 'level', -1, 9, -1);
  const strategy = bounded(newStrategy, 'strategy', 0, 4, 0);
  if (level === this._level && strategy === this._strategy) return process.nextTick(() => callback?.());
  const after = () => {
    this._handle?.setLevel(level, strategy);
    this._level = level;
    this._strategy = strategy;
  };
  return queueFlush(this, { mode: SYNC_FLUSH, after }, () => this.destroyed || callback?.());
}

/** @param {ZlibStream} stream */
function openHandle(stream) {
  if (!stream._handle) throw internalBinding('errors').nodeError('ERR_ZLIB_BINDING_CLOSED');
  return stream._handle;
}

/** @param {ZlibStream} stream */
function closeHandle(stream) {
  if (!stream._handle) return;
  stream.bytesWritten = stream._handle.bytesRead();
  stream._handle.close();
  stream._handle = null;
}

/** @param {ZlibKind} kind */
function defineClass(kind) {
  /** @this {ZlibStream} @param {ZlibOptions} [options] @returns {ZlibStream | void} */
  function Coder(options) {
    if (!(this instanceof Coder)) return Reflect.construct(Coder, [options]);
    Base.call(this, kind, options);
  }
  Object.defineProperty(Coder, 'name', { value: kind });
  return inherit(Coder, Base, /^(Brotli|Zstd)/.test(kind) ? {} : { params });
}

const classes = /** @type {Record<ZlibKind, ReturnType<typeof defineClass>>} */ (
  Object.fromEntries(KINDS.map((kind) => [kind, defineClass(kind)]))
);

/**
 * Starts a one-shot call whose result also holds the stream that did the work.
 * @param {ZlibKind} kind @param {ZlibOptions} options
 */
function startWithInfo(kind, options) {
  const engine = new classes[kind](options);
  const finish = (/** @type {Buffer} */ buffer) => {
    closeHandle(engine);
    return { buffer, engine };
  };
  return { job: engine._job, finish };
}

module.exports = { ...classes, startWithInfo };
