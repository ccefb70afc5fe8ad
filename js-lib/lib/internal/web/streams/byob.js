// The public classes of byte streams.
const { invalidArgType, invalidArgValue, outOfRange } = internalBinding('errors');
const { checkNumber } = internalBinding('validate');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const web = require('internal/web/interface');
const { ByteOutlet } = require('internal/web/streams/byte-outlet');
const { Hold, checkReadable } = require('internal/web/streams/readable');
const { checkStrategy } = require('internal/web/streams/strategy');

const { INTERNAL, invalidState, isObject, promised } = web;

/**
 * @param {unknown} view
 * @param {string} name
 * @param {string} [sharedName] what Node calls the argument when its memory is shared
 */
function checkView(view, name, sharedName = name) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], view);
  if (view.buffer instanceof SharedArrayBuffer) {
    throw invalidArgValue(sharedName, view, 'must not be backed by a SharedArrayBuffer');
  }
  return /** @type {ArrayBufferView<ArrayBuffer>} */ (view);
}

/** @param {ArrayBufferView} view */
function isEmpty(view) {
  return view.buffer.byteLength === 0 || view.byteLength === 0;
}

/**
 * The outlet of a program's byte stream, not yet started.
 * @param {Source} source
 * @param {{ size: unknown, highWaterMark: unknown }} strategy
 * @param {unknown} chunkSize
 */
function openBytes(source, strategy, chunkSize) {
  if (strategy.size !== undefined) throw web.valueOutOfRange('strategy.size', strategy.size);
  const { highWaterMark } = checkStrategy(strategy, 0);
  const autoAllocate = chunkSize === undefined ? 0 : Math.trunc(+(/** @type {number} */ (chunkSize)));
  if (chunkSize !== undefined && !(autoAllocate > 0 && autoAllocate <= Number.MAX_SAFE_INTEGER)) {
    throw invalidArgValue('source.autoAllocateChunkSize', chunkSize);
  }
  const outlet = new ByteOutlet(source, highWaterMark, autoAllocate);
  outlet.setController(new ReadableByteStreamController(INTERNAL, outlet));
  return outlet;
}

/** @param {ArrayBufferView} view @param {unknown} options */
function leastOf(view, options) {
  const least = /** @type {number} */ (checkNumber(web.optionalBag(options, 'options')?.min ?? 1, 'options.min'));
  if (!Number.isInteger(least)) throw invalidArgValue('options.min', least, 'must be an integer');
  if (least <= 0) throw invalidArgValue('options.min', least, 'must be greater than 0');
  const measure = view instanceof DataView ? 'byteLength' : 'length';
  if (least > /** @type {Uint8Array} */ (view)[measure]) throw outOfRange('options.min', `<= view.${measure}`, least);
  return least;
}

/** A read that a program waits for. */
class PromisedRead {
  /** @type {PromiseWithResolvers<ReadResult>} */
  result = Promise.withResolvers();

  /** @param {unknown} value */
  take(value) {
    this.result.resolve({ value, done: false });
  }

  /** @param {unknown} [value] */
  end(value) {
    this.result.resolve({ value, done: true });
  }

  /** @param {unknown} error */
  fail(error) {
    this.result.reject(error);
  }
}

class ReadableStreamBYOBReader {
  #hold;

  /** @param {unknown} stream */
  constructor(stream) {
    const outlet = checkReadable(stream, 'stream');
    if (!outlet.isLocked && !outlet.isBytes) throw invalidArgValue('stream', stream, 'must be a byte stream');
    this.#hold = new Hold(stream);
  }

  /** @param {unknown} reader */
  static #holdOf(reader) {
    if (isObject(reader) && #hold in reader) return reader.#hold;
    throw invalidThis('ReadableStreamBYOBReader');
  }

  /** @param {unknown} given @param {unknown} [options] */
  read(given, options = undefined) {
    return promised(() => {
      const hold = ReadableStreamBYOBReader.#holdOf(this);
      const view = checkView(given, 'view');
      if (isEmpty(view)) throw invalidState('View or Viewed ArrayBuffer is zero-length or detached');
      const least = leastOf(view, options);
      const read = new PromisedRead();
      /** @type {ByteOutlet} */ (hold.held()).readInto(view, least, read);
      return read.result.promise;
    });
  }

  releaseLock() {
    ReadableStreamBYOBReader.#holdOf(this).release();
  }

  get closed() {
    return promised(() => ReadableStreamBYOBReader.#holdOf(this).closed.promise);
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return promised(() => ReadableStreamBYOBReader.#holdOf(this).held().cancel(reason));
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, this.#hold.fields('readIntoRequests'), depth, options);
  }
}

/** @typedef {{ view: Uint8Array | null, request?: ReadableStreamBYOBRequest }} Offer */

class ReadableStreamBYOBRequest {
  #outlet;
  #offer;

  /** @param {symbol} [permit] @param {ByteOutlet} [outlet] */
  constructor(permit = undefined, outlet = undefined) {
    web.checkPermit(permit);
    this.#outlet = /** @type {ByteOutlet} */ (outlet);
    this.#offer = /** @type {Offer} */ (this.#outlet.offer);
  }

  /** @param {unknown} request */
  static #check(request) {
    if (isObject(request) && #offer in request) return request;
    throw invalidThis('ReadableStreamBYOBRequest');
  }

  #offered() {
    if (!this.#offer.view) throw invalidState('This BYOB request has been invalidated');
    return this.#offer.view;
  }

  get view() {
    return ReadableStreamBYOBRequest.#check(this).#offer.view;
  }

  /** @param {number} bytesWritten */
  respond(bytesWritten) {
    if (isEmpty(ReadableStreamBYOBRequest.#check(this).#offered()))
      throw invalidState('Viewed ArrayBuffer is detached');
    this.#outlet.respond(Math.trunc(bytesWritten));
  }

  /** @param {unknown} given */
  respondWithNewView(given) {
    ReadableStreamBYOBRequest.#check(this).#offered();
    const view = checkView(given, 'view');
    if (view.buffer.detached) throw invalidState('Viewed ArrayBuffer is detached');
    this.#outlet.respondWith(view);
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { view } = this;
    return showWebObject(this, { view, controller: view ? this.#outlet.controller : undefined }, depth, options);
  }
}

class ReadableByteStreamController {
  #outlet;

  /** @param {symbol} [permit] @param {ByteOutlet} [outlet] */
  constructor(permit = undefined, outlet = undefined) {
    web.checkPermit(permit);
    this.#outlet = /** @type {ByteOutlet} */ (outlet);
  }

  /** @param {unknown} controller */
  static #outletOf(controller) {
    if (isObject(controller) && #outlet in controller) return controller.#outlet;
    throw invalidThis('ReadableByteStreamController');
  }

  #checkOpen() {
    if (this.#outlet.isOpen) return;
    throw invalidState(`${this.#outlet.state === 'readable' ? 'Controller' : 'ReadableStream'} is already closed`);
  }

  get byobRequest() {
    const outlet = ReadableByteStreamController.#outletOf(this);
    const offer = /** @type {Offer | undefined} */ (outlet.offer);
    return offer ? (offer.request ??= new ReadableStreamBYOBRequest(INTERNAL, outlet)) : null;
  }

  get desiredSize() {
    return ReadableByteStreamController.#outletOf(this).desiredSize;
  }

  close() {
    const outlet = ReadableByteStreamController.#outletOf(this);
    this.#checkOpen();
    outlet.close();
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const outlet = ReadableByteStreamController.#outletOf(this);
    const view = checkView(chunk, 'buffer', 'chunk');
    if (isEmpty(view)) throw invalidState('chunk ArrayBuffer is zero-length or detached');
    this.#checkOpen();
    outlet.enqueueView(view);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    ReadableByteStreamController.#outletOf(this).fail(error);
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, {}, depth, options);
  }
}

exposeWebClass(ReadableStreamBYOBReader);
exposeWebClass(ReadableStreamBYOBRequest);
exposeWebClass(ReadableByteStreamController);

module.exports = { ReadableByteStreamController, ReadableStreamBYOBReader, ReadableStreamBYOBRequest, openBytes };
