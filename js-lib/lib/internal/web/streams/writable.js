// `WritableStream`, its writer and its controller.
const { invalidArgType } = internalBinding('errors');
const { Inlet } = internalBinding('web_streams');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const web = require('internal/web/interface');
const { methodOf, runLastStep } = require('internal/web/streams/steps');
const { checkStrategy, peekStrategy } = require('internal/web/streams/strategy');

const { INTERNAL, invalidState, isObject, promised } = web;

/** The inlet of a WritableStream, or undefined for any other value. @type {(value: unknown) => Inlet | undefined} */
let inletOf;

/** @param {unknown} stream */
function ownInlet(stream) {
  const inlet = inletOf(stream);
  if (!inlet) throw invalidThis('WritableStream');
  return inlet;
}

/** @param {unknown} stream */
function unlockedInlet(stream) {
  const inlet = ownInlet(stream);
  if (inlet.isLocked) throw invalidState('WritableStream is locked');
  return inlet;
}

/** @param {unknown} stream @param {string} name */
function checkWritable(stream, name) {
  const inlet = inletOf(stream);
  if (!inlet) throw invalidArgType(name, 'WritableStream', stream);
  return inlet;
}

/** The public face of an inlet that js-lib has made. @param {Inlet} inlet */
function streamOf(inlet) {
  return new WritableStream(INTERNAL, inlet);
}

class WritableStream {
  /** @type {Inlet} */
  #inlet;

  static {
    inletOf = (value) => (isObject(value) && #inlet in value ? value.#inlet : undefined);
  }

  /** @param {unknown} [givenSink] @param {unknown} [givenStrategy] */
  constructor(givenSink = {}, givenStrategy = undefined) {
    if (givenSink === INTERNAL) {
      this.#inlet = /** @type {Inlet} */ (givenStrategy);
      return;
    }
    const underlying = web.bag(givenSink, 'sink');
    const strategy = peekStrategy(givenStrategy, 'strategy');
    const [abort, close, start] = ['abort', 'close', 'start'].map((name) => methodOf(underlying, 'sink', name));
    if (underlying.type !== undefined) throw web.valueOutOfRange('type', underlying.type);
    const write = methodOf(underlying, 'sink', 'write');
    /** @type {Sink} */
    const sink = { write, close: () => runLastStep(() => close?.()), abort: (reason) => runLastStep(abort, reason) };
    this.#inlet = new Inlet(sink, checkStrategy(strategy, 1));
    const controller = new WritableStreamDefaultController(INTERNAL, this);
    this.#inlet.setController(controller);
    this.#inlet.start(start?.(controller));
  }

  get locked() {
    return ownInlet(this).isLocked;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return promised(() => unlockedInlet(this).abort(reason));
  }

  close() {
    return promised(() => {
      const inlet = unlockedInlet(this);
      if (inlet.closing) throw invalidState('Failure closing WritableStream');
      return inlet.close();
    });
  }

  getWriter() {
    ownInlet(this);
    return new WritableStreamDefaultWriter(this);
  }

  // By these, `node:stream` and its copies in packages see into a web stream.
  get [Symbol.for('nodejs.stream.errored')]() {
    return this.#inlet.state === 'errored';
  }

  get [Symbol.for('nodejs.stream.writable')]() {
    return this.#inlet.state === 'writable';
  }

  get [Symbol.for('nodejs.webstream.isClosedPromise')]() {
    return this.#inlet.outcome;
  }

  /** @param {unknown} error */
  [Symbol.for('nodejs.webstream.controllerErrorFunction')](error) {
    this.#inlet.fail(error);
  }

  /** @returns {unknown[]} */
  [Symbol.for('minode.transfer')]() {
    return require('internal/web/streams/transfer').describe({ writable: this });
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { locked: this.locked, state: ownInlet(this).state }, depth, options);
  }
}

class WritableStreamDefaultWriter {
  /** Both are gone once the lock is released. @type {Inlet | undefined} */
  #inlet;
  #stream;
  #lock;

  /** @param {unknown} stream */
  constructor(stream) {
    this.#inlet = checkWritable(stream, 'stream');
    this.#lock = this.#inlet.acquire();
    this.#stream = stream;
  }

  /** @param {unknown} writer */
  static #check(writer) {
    if (isObject(writer) && #lock in writer) return writer;
    throw invalidThis('WritableStreamDefaultWriter');
  }

  /** @param {unknown} writer */
  static #held(writer) {
    const inlet = WritableStreamDefaultWriter.#check(writer).#inlet;
    if (!inlet) throw invalidState('Writer is not bound to a WritableStream');
    return inlet;
  }

  get closed() {
    return promised(() => WritableStreamDefaultWriter.#check(this).#lock.closed.promise);
  }

  get desiredSize() {
    return WritableStreamDefaultWriter.#held(this).desiredSize;
  }

  get ready() {
    return promised(() => WritableStreamDefaultWriter.#check(this).#lock.ready.promise);
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return promised(() => WritableStreamDefaultWriter.#held(this).abort(reason));
  }

  close() {
    return promised(() => {
      const inlet = WritableStreamDefaultWriter.#held(this);
      if (inlet.closing) throw invalidState('Failure to close WritableStream');
      return inlet.close();
    });
  }

  releaseLock() {
    WritableStreamDefaultWriter.#check(this).#inlet?.release(true);
    this.#inlet = this.#stream = undefined;
  }

  /** @param {unknown} [chunk] */
  write(chunk = undefined) {
    try {
      return WritableStreamDefaultWriter.#held(this).send(chunk);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const fields = { stream: this.#stream, close: this.closed, ready: this.ready };
    return showWebObject(this, { ...fields, desiredSize: this.#inlet?.desiredSize }, depth, options);
  }
}

class WritableStreamDefaultController {
  #stream;

  /** @param {symbol} [permit] @param {WritableStream} [stream] */
  constructor(permit = undefined, stream = undefined) {
    web.checkPermit(permit);
    this.#stream = stream;
  }

  /** @param {unknown} controller */
  static #inletOf(controller) {
    if (isObject(controller) && #stream in controller) return ownInlet(controller.#stream);
    throw invalidThis('WritableStreamDefaultController');
  }

  get signal() {
    return WritableStreamDefaultController.#inletOf(this).aborter.signal;
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    WritableStreamDefaultController.#inletOf(this).fail(error);
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { stream: this.#stream }, depth, options);
  }
}

exposeWebClass(WritableStream);
exposeWebClass(WritableStreamDefaultWriter);
exposeWebClass(WritableStreamDefaultController);

module.exports = {
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
  checkWritable,
  inletOf,
  streamOf,
};
