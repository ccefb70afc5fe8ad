// Node streams over web streams: `Readable.fromWeb`, `Writable.fromWeb` and `Duplex.fromWeb`.
const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkBoolean, checkObject } = internalBinding('validate');
const { destroy } = require('internal/stream/destroy');
const { checkReadable } = require('internal/web/streams/readable');
const { ignore, when } = require('internal/web/streams/steps');
const { checkWritable } = require('internal/web/streams/writable');

/**
 * Ends the web stream because the Node stream is destroyed, unless it has ended.
 * @typedef {(error: unknown) => Promise<void> | undefined} Release
 */

/**
 * Calls a Node stream's callback from a promise reaction. What it throws must be an uncaught error, not a rejection.
 * @param {Function} done @param {unknown} [error]
 */
function report(done, error) {
  try {
    done(error);
  } catch (thrown) {
    process.nextTick(() => {
      throw thrown;
    });
  }
}

/** @param {Readable} stream @param {Outlet} outlet @returns {Release} */
function readInto(stream, outlet) {
  when(outlet.acquire().promise, ignore, (error) => destroy(stream, error));
  /** @type {Taker} */
  const taker = {
    take: (chunk) => queueMicrotask(() => stream.push(chunk)),
    end: () => queueMicrotask(() => stream.push(null)),
    fail: ignore,
  };
  stream._read = () => outlet.read(taker);
  return (error) => (outlet.state === 'readable' ? outlet.cancel(error) : undefined);
}

/** @param {Writable} stream @param {Inlet} inlet @param {boolean} abortsAlways @returns {Release} */
function writeFrom(stream, inlet, abortsAlways) {
  const { closed } = inlet.acquire();
  const onClosed = () => void (stream.writableEnded || destroy(stream, nodeError('ERR_STREAM_PREMATURE_CLOSE')));
  when(closed.promise, onClosed, (error) => destroy(stream, error));

  /** @param {unknown[]} chunks @param {Function} done */
  const send = (chunks, done) => {
    let left = chunks.length;
    const receipt = {
      resolve: () => void (--left === 0 && report(done)),
      reject(/** @type {unknown} */ error) {
        // The web stream must have failed before the Node stream is destroyed, or it would be aborted instead.
        if (left > 0) queueMicrotask(() => report(done, error ?? nodeError('ERR_STREAM_PREMATURE_CLOSE')));
        left = 0;
      },
    };
    chunks.forEach((chunk) => inlet.write(chunk, receipt));
  };
  stream._write = (chunk, _encoding, done) => send([chunk], done);
  stream._writev = (writes, done) =>
    send(
      writes.map((write) => write.chunk),
      done,
    );
  stream._final = (done) =>
    void when(
      inlet.close(),
      () => report(done),
      (error) => report(done, error),
    );
  return (error) => {
    if (inlet.isOver) return undefined;
    return error || abortsAlways ? inlet.abort(error) : (inlet.closing ?? inlet.close());
  };
}

/** @template {Destroyable} T @param {T} stream @param {Release[]} releases */
function releasing(stream, releases) {
  stream._destroy = (error, done) => {
    const endings = releases.flatMap((release) => release(error) ?? []);
    if (endings.length === 0) return done(error);
    when(
      Promise.all(endings),
      () => report(done, error),
      (failure) => report(done, error ?? failure),
    );
  };
  return stream;
}

/** @param {StreamOptions} options @returns {StreamOptions} */
function readOptions(options) {
  const { decodeStrings = true, encoding, highWaterMark, objectMode = false, signal } = checkObject(options, 'options');
  checkBoolean(objectMode, 'options.objectMode');
  checkBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) throw invalidArgValue('options.encoding', encoding);
  return { decodeStrings, encoding, highWaterMark, objectMode, signal };
}

/** @param {unknown} readableStream @param {StreamOptions} [options] */
function readableFromWeb(readableStream, options = {}) {
  const outlet = checkReadable(readableStream, 'readableStream');
  const { signal, ...settings } = readOptions(options);
  const stream = new (require('internal/stream/readable'))(settings);
  return obeying(releasing(stream, [readInto(stream, outlet)]), signal);
}

/** @param {unknown} writableStream @param {StreamOptions} [options] */
function writableFromWeb(writableStream, options = {}) {
  const inlet = checkWritable(writableStream, 'writableStream');
  const { signal, ...settings } = readOptions(options);
  const stream = new (require('internal/stream/writable'))(settings);
  return obeying(releasing(stream, [writeFrom(stream, inlet, false)]), signal);
}

/** @param {{ readable?: unknown, writable?: unknown }} pair @param {StreamOptions} [options] */
function duplexFromWeb(pair = {}, options = {}) {
  const outlet = checkReadable(checkObject(pair, 'pair').readable, 'pair.readable');
  const inlet = checkWritable(pair.writable, 'pair.writable');
  const { signal, ...settings } = readOptions(options);
  const stream = new (require('internal/stream/duplex'))({
    ...settings,
    allowHalfOpen: options.allowHalfOpen ?? false,
  });
  return obeying(releasing(stream, [writeFrom(stream, inlet, true), readInto(stream, outlet)]), signal);
}

/**
 * The signal is attached last, since it may have aborted already.
 * @template {Destroyable} T @param {T} stream @param {AbortSignal} [signal]
 */
function obeying(stream, signal) {
  if (signal) require('internal/stream/add-abort-signal')(signal, stream);
  return stream;
}

/**
 * Writes everything from an iterable to a web stream, for `pipeline`.
 * @param {AsyncIterable<unknown>} source @param {unknown} destination @param {boolean} end @param {Function} done
 */
function pumpToWeb(source, destination, end, done) {
  const inlet = checkWritable(destination, 'destination');
  pump(source, inlet, inlet.acquire().ready, end, done);
}

/**
 * @param {AsyncIterable<unknown>} source @param {Inlet} inlet @param {{ promise: Promise<void> }} ready
 * @param {boolean} end @param {Function} done
 */
async function pump(source, inlet, ready, end, done) {
  const unwatched = { resolve: ignore, reject: ignore };
  try {
    for await (const chunk of source) {
      await ready.promise;
      inlet.write(chunk, unwatched);
    }
    await ready.promise;
    if (end) await inlet.close();
    else inlet.release();
    done();
  } catch (error) {
    await inlet.abort(error).then(
      () => done(error),
      (failure) => done(failure),
    );
  }
}

module.exports = { duplexFromWeb, pumpToWeb, readableFromWeb, writableFromWeb };
