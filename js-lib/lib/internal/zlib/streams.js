// The stream classes of `zlib`.
const Transform = require('internal/stream/transform');
const { KINDS, bounded, open, toBytes } = require('internal/zlib/options');

/** How things stand after a step: see `Next` in the binding. */
const AGAIN = 1;
const LEFTOVER = 2;
const SYNC_FLUSH = 2;

const JOB = Symbol('job');
/** The next step of a write whose output nobody is reading yet. */
const STALLED = Symbol('stalled');

/** The empty chunks that carry a flush through the queue of writes. @type {WeakMap<Buffer, Flush>} */
const flushes = new WeakMap();

/** @typedef {{ mode: number, after?: () => void }} Flush */

/**
 * @param {AnyStream} stream
 * @param {Flush} flush
 * @param {Function} [callback]
 */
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
 * @param {AnyStream} stream
 * @param {ArrayBufferView | ArrayBuffer} chunk
 * @param {Flush} flush
 * @param {Function} done
 */
function convert(stream, chunk, { mode, after }, done) {
  /** @type {ZlibHandle} */
  const handle = stream._handle;
  if (!handle) return process.nextTick(done);
  const again = () => handle.step(undefined, mode, stepped);

  /** @type {Parameters<ZlibHandle['step']>[2]} */
  function stepped(error, output, next) {
    if (stream.destroyed) return done();
    if (error) return stream.destroy(error);
    stream.bytesWritten = handle.bytesRead();
    const wanted = output.length === 0 || stream.push(output);
    if (stream.destroyed) return done();
    if (next === AGAIN) return wanted ? again() : void (stream[STALLED] = again);
    if (next === LEFTOVER) stream.push(null);
    after?.();
    return done();
  }

  handle.step(chunk, mode, stepped);
}

/** @type {OpenClass} */
const ZlibBase = /** @type {any} */ (
  function (/** @type {string} */ kind, /** @type {object} */ options) {
    const job = open(kind, options);
    const asBytes = { encoding: null, objectMode: false, writableObjectMode: false, flush: undefined };
    Transform.call(this, options && { ...options, ...asBytes });
    this[JOB] = job;
    this._handle = job.handle;
    this._level = job.settings.level;
    this._strategy = job.settings.strategy;
    this.bytesWritten = 0;
  }
);

/** @type {Record<string, Function> & ThisType<AnyStream>} */
const methods = {
  _transform(/** @type {Buffer} */ chunk, /** @type {string} */ encoding, /** @type {Function} */ done) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
    const flush = (bytes.length === 0 && flushes.get(bytes)) || { mode: this[JOB].flush };
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    convert(this, bytes, isLast ? { mode: this[JOB].finishFlush } : flush, done);
  },

  _read(/** @type {number} */ size) {
    const stalled = this[STALLED];
    this[STALLED] = undefined;
    stalled?.();
    Transform.prototype._read.call(this, size);
  },

  // With a `_final` of its own, the stream emits `finish` without waiting for its output to be read.
  _final(/** @type {Function} */ done) {
    done();
  },

  _flush(/** @type {Function} */ done) {
    this._transform(Buffer.alloc(0), '', done);
  },

  _destroy(/** @type {unknown} */ error, /** @type {Function} */ done) {
    closeHandle(this);
    done(error);
  },

  /** Not public, but packages such as minizlib are built on it. */
  _processChunk(/** @type {Buffer} */ chunk, /** @type {number} */ mode, /** @type {Function} */ done) {
    if (typeof done === 'function') return convert(this, chunk, { mode }, done);
    const handle = openHandle(this);
    try {
      return handle.processSync(toBytes(chunk, 'chunk'), mode, this[JOB].limit);
    } finally {
      closeHandle(this);
    }
  },

  flush(/** @type {any} */ kind, /** @type {Function} */ callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { highest, full } = this[JOB].format;
    queueFlush(this, { mode: bounded(kind, 'kind', 0, highest, full) }, callback);
  },

  reset() {
    openHandle(this).reset();
  },

  close(/** @type {Function} */ callback) {
    if (callback) require('internal/stream/finished')(this, callback);
    this.destroy();
  },
};

/**
 * @this {AnyStream}
 * @param {number} newLevel
 * @param {number} newStrategy
 * @param {Function} [callback]
 */
function params(newLevel, newStrategy, callback) {
  const level = bounded(newLevel, 'level', -1, 9, -1);
  const strategy = bounded(newStrategy, 'strategy', 0, 4, 0);
  if (level === this._level && strategy === this._strategy) return process.nextTick(callback);
  const after = () => {
    this._handle.setLevel(level, strategy);
    this._level = level;
    this._strategy = strategy;
  };
  return queueFlush(this, { mode: SYNC_FLUSH, after }, () => this.destroyed || callback?.());
}

/**
 * @param {AnyStream} stream
 * @returns {ZlibHandle}
 */
function openHandle(stream) {
  if (!stream._handle) throw internalBinding('errors').nodeError('ERR_ZLIB_BINDING_CLOSED');
  return stream._handle;
}

/** @param {AnyStream} stream */
function closeHandle(stream) {
  if (!stream._handle) return;
  stream.bytesWritten = stream._handle.bytesRead();
  stream._handle.close();
  stream._handle = null;
}

Object.setPrototypeOf(ZlibBase, Transform);
Object.setPrototypeOf(Object.assign(ZlibBase.prototype, methods), Transform.prototype);
Object.defineProperty(ZlibBase.prototype, '_closed', {
  enumerable: true,
  configurable: true,
  get() {
    return !this._handle;
  },
});

/** @param {string} kind */
function defineClass(kind) {
  /** @type {any} */
  const Class = function (/** @type {object} */ options) {
    if (!(this instanceof Class)) return new Class(options);
    ZlibBase.call(this, kind, options);
  };
  Object.setPrototypeOf(Object.defineProperty(Class, 'name', { value: kind }), ZlibBase);
  Object.setPrototypeOf(Class.prototype, ZlibBase.prototype);
  if (!/^(Brotli|Zstd)/.test(kind)) Class.prototype.params = params;
  return Class;
}

for (const kind of KINDS) exports[kind] = defineClass(kind);

/**
 * Starts a one-shot call whose result also holds the stream that did the work.
 * @param {string} kind
 * @param {object} options
 */
exports.startWithInfo = (kind, options) => {
  const engine = new exports[kind](options);
  const finish = (/** @type {Buffer} */ buffer) => {
    closeHandle(engine);
    return { buffer, engine };
  };
  return { job: engine[JOB], finish };
};
