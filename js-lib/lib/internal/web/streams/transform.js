// `TransformStream` and its controller.
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const web = require('internal/web/interface');
const { Inlet } = require('internal/web/streams/inlet');
const { ValueOutlet } = require('internal/web/streams/outlet');
const readables = require('internal/web/streams/readable');
const { UNFINISHED, later, methodOf, runLastStep, runStep, when } = require('internal/web/streams/steps');
const { readStrategy } = require('internal/web/streams/strategy');
const writables = require('internal/web/streams/writable');

const { INTERNAL, invalidState, isObject } = web;

/** @typedef {import('internal/web/streams/strategy').Strategy} Strategy */

/**
 * @typedef {object} Transformer
 * @property {(chunk: unknown) => unknown} transform
 * @property {() => unknown} [flush]
 * @property {(reason: unknown) => unknown} [cancel]
 */

/** Joins an inlet to an outlet. It is the sink of the one and the source of the other. */
class Junction {
  /** The readable side has not asked for more. */
  isBlocked = true;
  /** The chunk being written. @type {unknown} */
  #chunk;
  /** It waits for the readable side. */
  #isHeld = false;
  /** The outcome of the `flush` or `cancel` that came first. @type {Promise<void> | undefined} */
  #ending;
  /** Dropped once the stream has failed or ended. @type {Transformer | undefined} */
  #transformer;

  /** @param {Transformer} transformer @param {Strategy} writableStrategy @param {Strategy} readableStrategy */
  constructor(transformer, writableStrategy, readableStrategy) {
    this.#transformer = transformer;
    this.inlet = new Inlet(this, writableStrategy);
    const source = { pull: () => this.#pull(), cancel: (/** @type {unknown} */ reason) => this.#cancel(reason) };
    this.outlet = new ValueOutlet(source, readableStrategy);
  }

  /** @param {() => unknown} begin */
  start(begin) {
    const started = Promise.withResolvers();
    this.inlet.start(started.promise);
    this.outlet.start(started.promise);
    started.resolve(begin());
  }

  #pull() {
    this.#unblock();
    return UNFINISHED;
  }

  #unblock() {
    this.isBlocked = false;
    if (this.#isHeld) later(this.#resume);
    this.#isHeld = false;
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const { outlet } = this;
    if (outlet.closing || outlet.state !== 'readable') throw invalidState('Unable to enqueue');
    try {
      outlet.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw outlet.error;
    }
    if (this.isBlocked || outlet.takers.size > 0 || outlet.total < outlet.highWaterMark) return;
    // The pull that unblocked the stream lasts until now.
    this.isBlocked = true;
    later(outlet.rested);
  }

  /** @param {unknown} chunk */
  write(chunk) {
    this.#chunk = chunk;
    if (this.isBlocked) this.#isHeld = true;
    else this.#transform();
  }

  #resume = () => {
    if (this.inlet.state === 'erroring') later(() => this.inlet.writeFailed(this.inlet.error));
    else this.#transform();
  };

  #transform() {
    const chunk = this.#chunk;
    this.#chunk = undefined;
    if (this.#transformer) return runStep(this.#transformer.transform, chunk, this.#transformed, this.#transformFailed);
    // The readable side is being cancelled, so nobody wants the chunk.
    later(this.inlet.wrote);
  }

  #transformed = () => later(this.inlet.wrote);

  #transformFailed = (/** @type {unknown} */ error) => {
    this.fail(error);
    later(() => this.inlet.writeFailed(error));
  };

  /**
   * Runs the transformer's last step, unless one has run, and then ends the other side.
   * @param {(transformer: Transformer) => unknown} step
   * @param {Inlet | ValueOutlet} other
   * @param {() => void} endOther
   * @param {(error: unknown) => void} failOther
   */
  #end(step, other, endOther, failOther) {
    if (this.#ending) return this.#ending;
    const transformer = this.#transformer;
    const ending = /** @type {PromiseWithResolvers<void>} */ (Promise.withResolvers());
    this.#ending = ending.promise;
    this.#transformer = undefined;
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

  close() {
    const { outlet } = this;
    return this.#end(
      ({ flush }) => flush?.(),
      outlet,
      () => outlet.close(),
      (error) => outlet.fail(error),
    );
  }

  /** @param {unknown} reason */
  abort(reason) {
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
      () => this.#failInput(reason),
      (error) => this.#failInput(error),
    );
  }

  /** @param {unknown} error */
  fail(error) {
    this.outlet.fail(error);
    this.#failInput(error);
  }

  terminate() {
    this.outlet.close();
    this.#failInput(invalidState('TransformStream has been terminated'));
  }

  /** @param {unknown} error */
  #failInput(error) {
    this.#transformer = undefined;
    this.inlet.fail(error);
    this.#unblock();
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
    /** @type {Transformer} */
    const transformer = {
      transform: transform ? (chunk) => transform(chunk, controller) : (chunk) => junction.enqueue(chunk),
      flush: () => flush?.(controller),
      cancel,
    };
    const junction = (this.#junction = new Junction(transformer, forInput, forOutput));
    const controller = new TransformStreamDefaultController(INTERNAL, junction, this);
    this.#writable = writables.streamOf(junction.inlet);
    this.#readable = readables.streamOf(junction.outlet);
    junction.start(() => start?.(controller));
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
  #junction;
  #stream;

  /** @param {symbol} [permit] @param {Junction} [junction] @param {TransformStream} [stream] */
  constructor(permit = undefined, junction = undefined, stream = undefined) {
    web.checkPermit(permit);
    this.#junction = /** @type {Junction} */ (junction);
    this.#stream = stream;
  }

  /** @param {unknown} controller */
  static #junctionOf(controller) {
    if (isObject(controller) && #junction in controller) return controller.#junction;
    throw invalidThis('TransformStreamDefaultController');
  }

  get desiredSize() {
    return TransformStreamDefaultController.#junctionOf(this).outlet.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    TransformStreamDefaultController.#junctionOf(this).enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    TransformStreamDefaultController.#junctionOf(this).fail(error);
  }

  terminate() {
    TransformStreamDefaultController.#junctionOf(this).terminate();
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { stream: this.#stream }, depth, options);
  }
}

exposeWebClass(TransformStream);
exposeWebClass(TransformStreamDefaultController);

module.exports = { TransformStream, TransformStreamDefaultController };
