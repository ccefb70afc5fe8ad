// `Duplex.from`: a duplex stream for a stream, a pair of streams, an iterable, a promise or a function.
const { abortError, invalidArgType } = internalBinding('errors');
const Bridge = require('internal/stream/bridge');
const { destroy } = require('internal/stream/destroy');
const Duplex = require('internal/stream/duplex');
const { badReturn } = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const { streamFrom } = require('internal/stream/from');
const status = require('internal/stream/status');

const KINDS = ['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable', 'Function'];

/** @param {Writable | undefined} writable @param {Readable | undefined} readable @returns {Duplex} */
function join(writable, readable) {
  if (readable && typeof readable.read !== 'function') readable = require('internal/stream/adapters').wrap(readable);
  const input = status.isWritable(writable) ? writable : undefined;
  const output = status.isReadable(readable) ? readable : undefined;
  const bridge = new Bridge(input, output);
  bridge.owns([writable, readable]);

  /** @param {AnyStream} stream @param {AnyStream | undefined} other */
  const watch = (stream, other) => {
    finished(stream, (/** @type {unknown} */ error) => {
      if (error) destroy(other, error);
      bridge.innerDone(error);
    });
  };
  input?.on('finish', () => bridge.inputDone());
  if (input) watch(input, readable);
  if (output) watch(output, writable);
  if (output) bridge.pullFrom(output);
  return bridge;
}

/** The chunks written to a stream, as an async iterable for a function to consume. */
class Feed {
  controller = new AbortController();
  /** Resolved with the next write, or with the end. @type {PromiseWithResolvers<{ chunk?: unknown, last?: true, done: Done }>} */
  next = Promise.withResolvers();

  async *chunks() {
    const { signal } = this.controller;
    for (;;) {
      const { chunk, last, done } = await this.next.promise;
      process.nextTick(done);
      if (last) return;
      if (signal.aborted) throw abortError(signal.reason);
      this.next = Promise.withResolvers();
      yield chunk;
    }
  }

  /** The stream options that connect a writable side to this. */
  hooks() {
    return {
      objectMode: true,
      /** @type {(chunk: unknown, encoding: string, done: Done) => void} */
      write: (chunk, _encoding, done) => this.next.resolve({ chunk, done }),
      /** @type {(done: Done) => void} */
      final: (done) => this.next.resolve({ last: true, done }),
      /** @type {(error: Error | null, done: Done) => void} */
      destroy: (error, done) => {
        this.controller.abort(error ?? undefined);
        this.next.resolve({ last: true, done() {} });
        done(error);
      },
    };
  }
}

/** @param {Function} body */
function fromFunction(body) {
  const feed = new Feed();
  const result = body(feed.chunks(), { signal: feed.controller.signal });
  if (isDuplex(result)) return result;
  if (status.isIterable(result)) {
    const hooks = feed.hooks();
    const stream = streamFrom(Duplex, result, hooks);
    const closeIterator = stream._destroy;
    // The function cannot be closed while it is waiting for input.
    stream._destroy = (error, done) => hooks.destroy(error, () => closeIterator(error, done));
    return stream;
  }
  const then = result?.then;
  if (typeof then === 'function') return sinkFor(feed, (/** @type {Function[]} */ ...args) => then.apply(result, args));
  throw badReturn('Iterable, AsyncIterable or AsyncFunction', 'body', result);
}

/**
 * A stream that only takes writes, and finishes when the async function that consumes them returns.
 * @param {Feed} feed
 * @param {Function} then
 */
function sinkFor(feed, then) {
  const hooks = feed.hooks();
  const checkResult = (/** @type {unknown} */ value) => {
    if (value != null) throw badReturn('nully', 'body', value);
  };
  const returned = then(checkResult, (/** @type {unknown} */ error) => destroy(sink, error));
  const final = (/** @type {Function} */ done) => {
    hooks.final(() => {
      const report = (/** @type {unknown} */ error) => process.nextTick(done, error);
      Promise.resolve(returned).then(report, report);
    });
  };
  const sink = new Duplex({ ...hooks, readable: false, final });
  return sink;
}

/** @param {PromiseLike<unknown>} promise */
function fromPromise(promise) {
  const stream = new Duplex({ objectMode: true, writable: false, read() {} });
  const deliver = (/** @type {unknown} */ value) => {
    if (value != null) stream.push(value);
    stream.push(null);
  };
  promise.then(deliver, (error) => destroy(stream, error));
  return stream;
}

/** @param {MaybeStream} value @returns {value is Duplex} */
function isDuplex(value) {
  if (!value?._readableState) return false;
  return typeof value.pipe === 'function' && typeof value.on === 'function' && typeof value.write === 'function';
}

/**
 * @param {any} half one member of a `{ readable, writable }` pair
 * @param {(value: MaybeStream) => boolean} isUsable
 */
function toHalf(half, isUsable) {
  if (!half) return undefined;
  return isUsable(half) ? half : from(half);
}

/** @param {any} body @returns {Duplex} */
function from(body) {
  if (isDuplex(body)) return body;
  if (status.hasReadSide(body)) return join(undefined, body);
  if (status.hasWriteSide(body)) return join(body, undefined);
  if (status.isNodeStream(body)) return join(undefined, undefined);
  if (status.webKind(body) === 'readable') return from(require('internal/web/streams/from-web').readableFromWeb(body));
  if (status.webKind(body) === 'writable') return from(require('internal/web/streams/from-web').writableFromWeb(body));
  if (typeof body === 'function') return fromFunction(body);
  if (body?.[Symbol.toStringTag] === 'Blob') return fromPromise(body.arrayBuffer());
  if (status.isIterable(body)) return streamFrom(Duplex, body, { objectMode: true, writable: false });
  if (typeof body?.writable === 'object' || typeof body?.readable === 'object') {
    return join(toHalf(body.writable, status.hasWriteSide), toHalf(body.readable, status.hasReadSide));
  }
  if (typeof body?.then === 'function') return fromPromise(body);
  throw invalidArgType('body', [...KINDS, '{ readable, writable } pair', 'Promise'], body);
}

module.exports = { from };
