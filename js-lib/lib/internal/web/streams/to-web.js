// Web streams over Node's: `Readable.toWeb`, `Writable.toWeb` and `Duplex.toWeb`.
const { abortError, invalidArgType, nodeError, received } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');
const { checkObject, checkOneOf } = internalBinding('validate');
const { destroy } = require('internal/stream/destroy');
const finished = require('internal/stream/finished');
const status = require('internal/stream/status');
const { ReadableStream } = require('internal/web/streams/readable');
const { ignore } = require('internal/web/streams/steps');
const { WritableStream } = require('internal/web/streams/writable');

/**
 * @typedef {{ enqueue(chunk: unknown): void, close(): void, error(error: unknown): void, desiredSize: number }} Controller
 */
/** @typedef {(error: NodeError) => unknown} Reword gives the web stream's error for one of the Node stream's */

/** @param {string} name @param {string} kind @param {unknown} value */
function notAStream(name, kind, value) {
  return nodeError(
    'ERR_INVALID_ARG_TYPE',
    `The "${name}" argument must be an stream.${kind}. Received ${received(value)}`,
  );
}

/** @type {Reword} */
function asAbortIfEarly(error) {
  return error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? abortError(error) : error;
}

/** @param {boolean} objectMode @param {number} highWaterMark */
function strategyFor(objectMode, highWaterMark) {
  const size = (/** @type {{ byteLength?: number, length?: number } | null} */ chunk) =>
    chunk?.byteLength ?? chunk?.length ?? 1;
  return objectMode ? { highWaterMark } : { highWaterMark, size };
}

/** @param {Readable} stream @param {{ type?: string, strategy?: object }} options @param {Reword} reword */
function readFrom(stream, { type, strategy }, reword = asAbortIfEarly) {
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  /** @type {Controller & { byobRequest?: { respond(count: number): void } | null }} */
  let controller;
  let isCancelled = false;
  const source = {
    type,
    start: (/** @type {Controller} */ given) => void (controller = given),
    pull: () => void stream.resume(),
    cancel(/** @type {unknown} */ reason) {
      isCancelled = true;
      destroy(stream, reason);
    },
  };
  const web = new ReadableStream(
    source,
    type ? { highWaterMark } : (strategy ?? strategyFor(objectMode, highWaterMark)),
  );

  const end = (/** @type {unknown} */ error) => {
    if (isCancelled) return;
    if (error) return controller.error(reword(/** @type {NodeError} */ (error)));
    controller.close();
    controller.byobRequest?.respond(0);
  };
  stream.on('error', ignore);
  if (status.isDestroyed(stream) || !status.isReadable(stream)) {
    const isComplete = status.isFullyRead(stream) || !stream.destroyed;
    end(status.errorOf(stream) ?? (isComplete ? undefined : nodeError('ERR_STREAM_PREMATURE_CLOSE')));
    return web;
  }
  finished(stream, { writable: false }, end);
  stream.pause().on('data', (/** @type {unknown} */ chunk) => {
    if (isCancelled) return;
    // The copy is of a Buffer that may share its memory with others.
    controller.enqueue(!objectMode && Buffer.isBuffer(chunk) ? new Uint8Array(chunk) : chunk);
    if (controller.desiredSize <= 0) stream.pause();
  });
  return web;
}

/** @param {Writable} stream @param {Reword} reword @param {(chunk: unknown) => void} [check] */
function writeTo(stream, reword = asAbortIfEarly, check = undefined) {
  if (status.isDestroyed(stream) || !status.isWritable(stream)) {
    const closed = new WritableStream();
    closed.close();
    return closed;
  }
  const { writableObjectMode: objectMode, writableHighWaterMark: highWaterMark } = stream;
  /** @type {Controller} */
  let controller;
  /**
   * The write that waits for `drain`, or the close that waits for the end.
   * @type {PromiseWithResolvers<void> | undefined}
   */
  let waiting;
  let isClosing = false;

  stream.on('error', ignore).on('drain', () => isClosing || waiting?.resolve());
  finished(stream, (/** @type {NodeError | undefined} */ error) => {
    if (!error && isClosing) return waiting?.resolve();
    const reason = error ? reword(error) : abortError();
    waiting?.reject(reason);
    controller.error(reason);
  });
  const sink = {
    start: (/** @type {Controller} */ given) => void (controller = given),
    write(/** @type {unknown} */ chunk) {
      try {
        check?.(chunk);
        const hasRoom = stream.write(!objectMode && isAnyArrayBuffer(chunk) ? new Uint8Array(chunk) : chunk);
        if (hasRoom || (stream.writableNeedDrain === false && !stream.destroyed && !stream.errored)) return undefined;
      } catch (error) {
        // Otherwise whoever reads from the other side of a duplex stream would wait for ever.
        if (status.hasReadSide(stream)) destroy(stream, error);
        throw error;
      }
      return (waiting = Promise.withResolvers()).promise;
    },
    close() {
      if (stream.writableEnded) return undefined;
      isClosing = true;
      waiting = Promise.withResolvers();
      stream.end();
      return waiting.promise;
    },
    abort: (/** @type {unknown} */ reason) => destroy(stream, reason),
  };
  return new WritableStream(sink, strategyFor(objectMode, highWaterMark));
}

/** @param {Readable} stream @param {{ type?: string, strategy?: object }} [options] */
function readableToWeb(stream, options = {}) {
  if (typeof stream?._readableState !== 'object') throw notAStream('streamReadable', 'Readable', stream);
  checkOneOf(checkObject(options, 'options').type, 'options.type', ['bytes', undefined]);
  return readFrom(stream, options);
}

/** @param {Writable} stream */
function writableToWeb(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw notAStream('streamWritable', 'Writable', stream);
  }
  return writeTo(stream);
}

/** @param {Duplex} duplex @param {{ readableType?: string, type?: string }} [options] */
function duplexToWeb(duplex, options = {}) {
  if (typeof duplex?._writableState !== 'object' || typeof duplex._readableState !== 'object') {
    throw notAStream('duplex', 'Duplex', duplex);
  }
  if (typeof options !== 'object' || options === null) throw invalidArgType('options', 'Object', options);
  return { writable: writeTo(duplex), readable: readableToWeb(duplex, { type: options.readableType ?? options.type }) };
}

module.exports = { asAbortIfEarly, duplexToWeb, readFrom, readableToWeb, writableToWeb, writeTo };
