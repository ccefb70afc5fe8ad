// `TransformStream` and its controller.
const { Inlet, Junction, Outlet } = internalBinding('web_streams');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const web = require('internal/web/interface');
const readables = require('internal/web/streams/readable');
const { methodOf, runLastStep, when } = require('internal/web/streams/steps');
const { readStrategy } = require('internal/web/streams/strategy');
const writables = require('internal/web/streams/writable');

const { INTERNAL, invalidState, isObject } = web;

/** @typedef {import('internal/web/streams/strategy').Strategy} Strategy */

/**
 * @typedef {object} Transformer
 * @property {(chunk: unknown, controller: unknown) => unknown} [transform]
 * @property {() => unknown} [flush]
 * @property {(reason: unknown) => unknown} [cancel]
 */

/** A junction moves the chunks of a TransformStream, and this passes the end of either side on to the other. */
class Sides {
  /** The outcome of the `flush` or `cancel` that came first. @type {Promise<void> | undefined} */
  #ending;
  #transformer;

  /** @param {Transformer} transformer @param {Strategy} writableStrategy @param {Strategy} readableStrategy */
  constructor(transformer, writableStrategy, readableStrategy) {
    this.#transformer = transformer;
    this.inlet = new Inlet({ close: () => this.#close(), abort: (reason) => this.#abort(reason) }, writableStrategy);
    this.outlet = new Outlet({ cancel: (reason) => this.#cancel(reason) }, readableStrategy);
    this.junction = new Junction(this.inlet, this.outlet, transformer.transform);
  }

  /** @param {() => unknown} begin */
  start(begin) {
    const started = Promise.withResolvers();
    this.inlet.start(started.promise);
    this.outlet.start(started.promise);
    started.resolve(begin());
  }

  /**
   * Runs the transformer's last step, unless one has run, and then ends the other side.
   * @param {(transformer: Transformer) => unknown} step
   * @param {Inlet | Outlet} other
   * @param {() => void} endOther
   * @param {(error: unknown) => void} failOther
   */
  #end(step, other, endOther, failOther) {
    if (this.#ending) return this.#ending;
    const transformer = this.junction.retire() ? this.#transformer : undefined;
    const ending = /** @type {PromiseWithResolvers<void>} */ (Promise.withResolvers());
    this.#ending = ending.promise;
    const succeeded = () => {
      if (other.state === 'errored') return ending.reject(other.error);
      endOther();
      ending.resolve();
    };
    const stepped = runLastStep(() => transformer && step(transformer));
    when(stepped, succeeded, (error) => {
      failOther(error);
      ending.reject(error);
    });
    return ending.promise;
  }

  #close() {
    const { outlet } = this;
    return this.#end(
      ({ flush }) => flush?.(),
      outlet,
      () => outlet.close(),
      (error) => outlet.fail(error),
    );
  }

  /** @param {unknown} reason */
  #abort(reason) {
    const { outlet } = this;
    const ending = this.#end(
      ({ cancel }) => cancel?.(reason),
      outlet,
      () => outlet.fail(reason),
      (error) => outlet.fail(error),
    );
    // Node's abort takes one microtask more than its close.
    return when(ending, undefined);
  }

  /** @param {unknown} reason */
  #cancel(reason) {
    return this.#end(
      ({ cancel }) => cancel?.(reason),
      this.inlet,
      () => this.junction.failInput(reason),
      (error) => this.junction.failInput(error),
    );
  }

  terminate() {
    this.outlet.close();
    this.junction.failInput(invalidState('TransformStream has been terminated'));
  }
}

class TransformStream {
  /** Missing from a stream that was transferred here, whose transformer stayed behind. @type {Junction | undefined} */
  #junction;
  /** @type {InstanceType<typeof readables.ReadableStream>} */
  #readable;
  /** @type {InstanceType<typeof writables.WritableStream>} */
  #writable;

  /** @param {unknown} [given] @param {any} [writableStrategy] @param {any} [readableStrategy] */
  constructor(given = {}, writableStrategy = undefined, readableStrategy = undefined) {
    if (given === INTERNAL) {
      this.#writable = writableStrategy;
      this.#readable = readableStrategy;
      return;
    }
    const underlying = web.bag(given, 'transformer');
    const forInput = readStrategy(writableStrategy, 'writableStrategy', 1);
    const forOutput = readStrategy(readableStrategy, 'readableStrategy', 0);
    for (const name of ['readableType', 'writableType']) {
      if (underlying[name] !== undefined) throw web.valueOutOfRange(`transformer.${name}`, underlying[name]);
    }
    const names = ['cancel', 'flush', 'start', 'transform'];
    const [cancel, flush, start, transform] = names.map((name) => methodOf(underlying, 'transformer', name));
    const sides = new Sides({ transform, flush: () => flush?.(controller), cancel }, forInput, forOutput);
    const controller = new TransformStreamDefaultController(INTERNAL, sides, this);
    sides.junction.setController(controller);
    this.#junction = sides.junction;
    this.#writable = writables.streamOf(sides.inlet);
    this.#readable = readables.streamOf(sides.outlet);
    sides.start(() => start?.(controller));
  }

  /** @param {unknown} stream */
  static #check(stream) {
    if (isObject(stream) && #readable in stream) return stream;
    throw invalidThis('TransformStream');
  }

  get readable() {
    return TransformStream.#check(this).#readable;
  }

  get writable() {
    return TransformStream.#check(this).#writable;
  }

  /** @returns {unknown[]} */
  [Symbol.for('minode.transfer')]() {
    return require('internal/web/streams/transfer').describe({ readable: this.#readable, writable: this.#writable });
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { readable, writable } = this;
    return showWebObject(this, { readable, writable, backpressure: this.#junction?.isBlocked }, depth, options);
  }
}

class TransformStreamDefaultController {
  #sides;
  #stream;

  /** @param {symbol} [permit] @param {Sides} [sides] @param {TransformStream} [stream] */
  constructor(permit = undefined, sides = undefined, stream = undefined) {
    web.checkPermit(permit);
    this.#sides = /** @type {Sides} */ (sides);
    this.#stream = stream;
  }

  /** @param {unknown} controller */
  static #sidesOf(controller) {
    if (isObject(controller) && #sides in controller) return controller.#sides;
    throw invalidThis('TransformStreamDefaultController');
  }

  get desiredSize() {
    return TransformStreamDefaultController.#sidesOf(this).outlet.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    TransformStreamDefaultController.#sidesOf(this).junction.enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    TransformStreamDefaultController.#sidesOf(this).junction.fail(error);
  }

  terminate() {
    TransformStreamDefaultController.#sidesOf(this).terminate();
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { stream: this.#stream }, depth, options);
  }
}

exposeWebClass(TransformStream);
exposeWebClass(TransformStreamDefaultController);

module.exports = { TransformStream, TransformStreamDefaultController };
