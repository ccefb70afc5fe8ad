// `ReadableStream`, with the reader and the controller for streams of values.
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { Outlet } = internalBinding('web_streams');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const web = require('internal/web/interface');
const { methodOf, runLastStep } = require('internal/web/streams/steps');
const { checkStrategy, peekStrategy } = require('internal/web/streams/strategy');

const { INTERNAL, invalidState, isObject, optionalBag, promised } = web;

/** The outlet of a ReadableStream, or undefined for any other value. @type {(value: unknown) => Outlet | undefined} */
let outletOf;

/** @param {unknown} stream */
function ownOutlet(stream) {
  const outlet = outletOf(stream);
  if (!outlet) throw invalidThis('ReadableStream');
  return outlet;
}

/** @param {unknown} stream @param {string} name */
function checkReadable(stream, name) {
  const outlet = outletOf(stream);
  if (!outlet) throw invalidArgType(name, 'ReadableStream', stream);
  return outlet;
}

/** The public face of an outlet that js-lib has made. @param {Outlet} outlet */
function streamOf(outlet) {
  return new ReadableStream(INTERNAL, outlet);
}

/** @param {unknown} givenSource @param {unknown} givenStrategy */
function open(givenSource, givenStrategy) {
  const underlying = web.bag(givenSource, 'source');
  const strategy = peekStrategy(givenStrategy, 'strategy');
  const { type } = underlying;
  if (type !== undefined && `${type}` !== 'bytes') throw invalidArgValue('source.type', type);
  const cancel = methodOf(underlying, 'source', 'cancel');
  const pull = methodOf(underlying, 'source', 'pull');
  const start = methodOf(underlying, 'source', 'start');
  const source = { pull, cancel: cancel && ((/** @type {unknown} */ reason) => runLastStep(cancel, reason)) };
  if (type !== undefined) {
    const outlet = require('internal/web/streams/byob').openBytes(source, strategy, underlying.autoAllocateChunkSize);
    return outlet.start(start?.(outlet.controller));
  }
  const outlet = new Outlet(source, checkStrategy(strategy, 1));
  outlet.setController(new ReadableStreamDefaultController(INTERNAL, outlet));
  return outlet.start(start?.(outlet.controller));
}

class ReadableStream {
  /** @type {Outlet} */
  #outlet;

  static {
    outletOf = (value) => (isObject(value) && #outlet in value ? value.#outlet : undefined);
  }

  /** @param {unknown} [source] @param {unknown} [strategy] */
  constructor(source = {}, strategy = undefined) {
    this.#outlet = source === INTERNAL ? /** @type {Outlet} */ (strategy) : open(source, strategy);
  }

  /** @param {unknown} iterable @returns {ReadableStream} */
  static from(iterable) {
    return streamOf(require('internal/web/streams/from').outletFrom(iterable));
  }

  get locked() {
    return ownOutlet(this).isLocked;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return promised(() => {
      const outlet = ownOutlet(this);
      if (outlet.isLocked) throw invalidState('ReadableStream is locked');
      return outlet.cancel(reason);
    });
  }

  /** @param {unknown} [options] */
  getReader(options = undefined) {
    ownOutlet(this);
    const mode = optionalBag(options, 'options')?.mode;
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw invalidArgValue('options.mode', mode);
    return new (require('internal/web/streams/byob').ReadableStreamBYOBReader)(this);
  }

  /** @param {{ readable?: unknown, writable?: unknown }} transform @param {unknown} [options] */
  pipeThrough(transform, options = undefined) {
    const outlet = ownOutlet(this);
    const readable = transform?.readable;
    checkReadable(readable, 'transform.readable');
    require('internal/web/streams/pipe').pipeUnwatched(outlet, transform.writable, options);
    return /** @type {ReadableStream} */ (readable);
  }

  /** @param {unknown} destination @param {unknown} [options] @returns {Promise<void>} */
  pipeTo(destination, options = undefined) {
    return promised(() => require('internal/web/streams/pipe').pipe(ownOutlet(this), destination, options));
  }

  /** @returns {ReadableStream[]} */
  tee() {
    return require('internal/web/streams/tee').tee(ownOutlet(this), false).map(streamOf);
  }

  /** @param {unknown} [options] @returns {AsyncIterableIterator<any>} */
  values(options = undefined) {
    const outlet = ownOutlet(this);
    const preventCancel = Boolean(optionalBag(options, 'options')?.preventCancel);
    return require('internal/web/streams/iterate').iterate(outlet, preventCancel);
  }

  // By these, `node:stream` and its copies in packages see into a web stream.
  get [Symbol.for('nodejs.stream.disturbed')]() {
    return this.#outlet.isDisturbed;
  }

  get [Symbol.for('nodejs.stream.errored')]() {
    return this.#outlet.state === 'errored';
  }

  get [Symbol.for('nodejs.stream.readable')]() {
    return this.#outlet.state === 'readable';
  }

  get [Symbol.for('nodejs.webstream.isClosedPromise')]() {
    return this.#outlet.outcome;
  }

  /** @param {unknown} error */
  [Symbol.for('nodejs.webstream.controllerErrorFunction')](error) {
    this.#outlet.fail(error);
  }

  /** @returns {unknown[]} */
  [Symbol.for('minode.transfer')]() {
    return require('internal/web/streams/transfer').describe({ readable: this });
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const outlet = ownOutlet(this);
    const fields = { locked: this.locked, state: outlet.state, supportsBYOB: outlet.isBytes };
    return showWebObject(this, fields, depth, options);
  }
}

/** A reader's hold on a stream. */
class Hold {
  /** @param {unknown} stream */
  constructor(stream) {
    const outlet = checkReadable(stream, 'stream');
    this.closed = outlet.acquire();
    /** Both are gone once the lock is released. @type {Outlet | undefined} */
    this.outlet = outlet;
    this.stream = stream;
  }

  /** The outlet, if it is still held. */
  held() {
    if (!this.outlet) throw invalidState('The reader is not attached to a stream');
    return this.outlet;
  }

  release() {
    this.outlet?.release(true);
    this.outlet = this.stream = undefined;
  }

  /** @param {string} waitingName */
  fields(waitingName) {
    return { stream: this.stream, [waitingName]: this.outlet?.waiting ?? 0, close: this.closed.promise };
  }
}

class ReadableStreamDefaultReader {
  #hold;

  /** @param {unknown} stream */
  constructor(stream) {
    this.#hold = new Hold(stream);
  }

  /** @param {unknown} reader */
  static #holdOf(reader) {
    if (isObject(reader) && #hold in reader) return reader.#hold;
    throw invalidThis('ReadableStreamDefaultReader');
  }

  /** @returns {Promise<ReadResult>} */
  read() {
    try {
      return ReadableStreamDefaultReader.#holdOf(this).held().nextResult();
    } catch (error) {
      return Promise.reject(error);
    }
  }

  releaseLock() {
    ReadableStreamDefaultReader.#holdOf(this).release();
  }

  get closed() {
    return promised(() => ReadableStreamDefaultReader.#holdOf(this).closed.promise);
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return promised(() => ReadableStreamDefaultReader.#holdOf(this).held().cancel(reason));
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, this.#hold.fields('readRequests'), depth, options);
  }
}

class ReadableStreamDefaultController {
  #outlet;

  /** @param {symbol} [permit] @param {Outlet} [outlet] */
  constructor(permit = undefined, outlet = undefined) {
    web.checkPermit(permit);
    this.#outlet = /** @type {Outlet} */ (outlet);
  }

  get desiredSize() {
    return this.#outlet.desiredSize;
  }

  close() {
    if (!this.#outlet.isOpen) throw invalidState('Controller is already closed');
    this.#outlet.close();
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    const outlet = this.#outlet;
    if (!outlet.isOpen) throw invalidState('Controller is already closed');
    outlet.enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    this.#outlet.fail(error);
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, {}, depth, options);
  }
}

exposeWebClass(ReadableStream);
exposeWebClass(ReadableStreamDefaultReader);
exposeWebClass(ReadableStreamDefaultController);
Object.defineProperty(ReadableStream, 'from', { enumerable: true });
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

module.exports = {
  Hold,
  ReadableStream,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  checkReadable,
  outletOf,
  streamOf,
};
