// Reading a stream with `for await`.
const { checkObject } = internalBinding('validate');
const { destroy } = require('internal/stream/destroy');
const { combine } = require('internal/stream/errors');
const finished = require('internal/stream/finished');

/** Lets one reader sleep until a stream has data or is over. */
class Reader {
  over = false;
  /** @type {unknown} */
  error;
  /** @type {Function | undefined} */
  sleeper;

  /** @param {AnyStream} stream */
  constructor(stream) {
    this.stream = stream;
    this.wake = () => this.sleeper?.();
    stream.on('readable', this.wake);
    this.stopWatching = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
      this.over = true;
      this.error = error;
      this.wake();
    });
  }

  sleep() {
    return new Promise((resolve) => {
      this.sleeper = resolve;
    });
  }

  detach() {
    this.stream.off('readable', this.wake);
    this.stopWatching();
  }
}

/**
 * @param {AnyStream} stream
 * @param {boolean} destroyOnReturn
 */
async function* chunksOf(stream, destroyOnReturn) {
  const reader = new Reader(stream);
  let failure;
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (reader.error) throw reader.error;
      else if (reader.over) return;
      else await reader.sleep();
    }
  } catch (thrown) {
    failure = combine(reader.error, thrown);
    throw failure;
  } finally {
    const wanted = failure || reader.error || destroyOnReturn;
    const leftEarly = !reader.over && !failure;
    if (wanted && (leftEarly || stream._readableState.autoDestroy) && !isHalfOpen(stream, reader)) destroy(stream, null);
    else reader.detach();
  }
}

/**
 * Reading a duplex stream to its end leaves the other direction to its owner.
 * @param {AnyStream} stream
 * @param {Reader} reader
 */
function isHalfOpen(stream, reader) {
  return reader.over && !reader.error && stream.allowHalfOpen === true && stream.writable === true;
}

/**
 * @param {AnyStream} stream
 * @param {boolean} destroyOnReturn
 * @returns {AsyncGenerator<any> & { stream: AnyStream }}
 */
function iterate(stream, destroyOnReturn) {
  if (typeof stream.read !== 'function') stream = require('internal/stream/adapters').wrap(stream, { objectMode: true });
  return Object.assign(chunksOf(stream, destroyOnReturn), { stream });
}

/**
 * @this {AnyStream}
 * @param {{ destroyOnReturn?: boolean }} options
 */
function iterator(options = {}) {
  return iterate(this, checkObject(options, 'options').destroyOnReturn !== false);
}

module.exports = { iterate, iterator };
