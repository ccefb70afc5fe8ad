// The inside of a ReadableStream. One outlet holds the state of the stream, of its controller and of its reader;
// the public objects only check their arguments and pass them on, and js-lib does without them.
const Fifo = require('internal/shared/fifo');
const { invalidState } = require('internal/web/interface');
const { Outcome, afterStart, ignore, runStep, when } = require('internal/web/streams/steps');
const { checkSize } = require('internal/web/streams/strategy');

/**
 * @typedef {object} Source
 * @property {(controller: unknown) => unknown} [pull]
 * @property {(reason: unknown) => Promise<unknown> | void} [cancel] does not throw
 */

/**
 * Who waits for one read. Exactly one method is called, perhaps before `read` returns.
 * @template [Chunk=unknown]
 * @typedef {object} Taker
 * @property {(chunk: Chunk) => void} take
 * @property {(view?: Chunk) => void} end a read into a view gets the view back
 * @property {(error: unknown) => void} fail
 */

/** What streams of values and streams of bytes have in common. */
class Outlet {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  error;
  disturbed = false;
  highWaterMark;
  /** While the stream is locked, the `closed` of whoever holds the lock. @type {Outcome | undefined} */
  lock;
  /** @type {Fifo<Taker>} */
  takers = new Fifo();
  /** The sum of the sizes in the queue. */
  total = 0;
  /** The source has closed, and the queue is still to be read. */
  closing = false;
  /** What `pull` is given. @type {unknown} */
  controller;
  /** A `start` or `pull` has not finished. */
  #busy = true;
  #pullIsOwed = false;
  /** @type {Outcome | undefined} */
  #outcome;

  /** @param {Source} source @param {number} highWaterMark */
  constructor(source, highWaterMark) {
    /** Dropped once it has nothing more to do. @type {Source | undefined} */
    this.source = source;
    this.highWaterMark = highWaterMark;
  }

  /** A `start` or `pull` has finished. */
  rested = () => {
    this.#busy = false;
    if (!this.#pullIsOwed) return;
    this.#pullIsOwed = false;
    this.refill();
  };

  #failed = (/** @type {unknown} */ error) => this.fail(error);

  /** @param {unknown} [result] what the source's `start` returned */
  start(result) {
    this.#pullIsOwed = true;
    afterStart(result, this.rested, this.#failed);
    return this;
  }

  /** Asks the source for more, if a read is waiting or the queue has room. */
  refill() {
    const pull = this.source?.pull;
    if (!pull || this.closing || (this.total >= this.highWaterMark && this.takers.size === 0)) return;
    if (this.#busy) {
      this.#pullIsOwed = true;
      return;
    }
    this.#busy = true;
    runStep(pull, this.controller, this.rested, this.#failed);
  }

  /** Whether the source may still enqueue and close. */
  get isOpen() {
    return !this.closing && this.state === 'readable';
  }

  get desiredSize() {
    if (this.state === 'readable') return this.highWaterMark - this.total;
    return this.state === 'closed' ? 0 : null;
  }

  /** Settles with the stream, whoever holds the lock. */
  get outcome() {
    return (this.#outcome ??= this.#currentOutcome());
  }

  #currentOutcome() {
    const outcome = new Outcome();
    if (this.state === 'closed') outcome.fulfil();
    else if (this.state === 'errored') outcome.reject(this.error);
    return outcome;
  }

  acquire() {
    if (this.lock) throw invalidState('ReadableStream is locked');
    return (this.lock = this.#currentOutcome());
  }

  /** @param {boolean} [isWatched] whether anybody can see the lock's outcome */
  release(isWatched = false) {
    if (isWatched) this.lock?.reject(invalidState('Reader released'));
    this.lock = undefined;
    if (this.takers.size > 0) this.#failTakers(invalidState('Releasing reader'));
  }

  /** @param {Taker} taker */
  read(taker) {
    this.disturbed = true;
    if (this.state === 'closed') taker.end();
    else if (this.state === 'errored') taker.fail(this.error);
    else if (this.hasChunk()) taker.take(this.shift());
    else this.wait(taker);
  }

  /** @param {Taker} taker */
  wait(taker) {
    this.takers.push(taker);
    this.refill();
  }

  /** Whether `shift` has something to give. */
  hasChunk() {
    return false;
  }

  /** @returns {unknown} */
  shift() {
    return undefined;
  }

  /** Forgets what is queued. */
  clear() {
    this.total = 0;
  }

  /** After something has left the queue. */
  drained() {
    this.disturbed = true;
    if (this.closing && !this.hasChunk()) this.finish();
    else this.refill();
  }

  /** The source has no more. */
  close() {
    if (!this.isOpen) return;
    this.closing = true;
    if (!this.hasChunk()) this.finish();
  }

  finish() {
    this.source = undefined;
    this.state = 'closed';
    this.#outcome?.fulfil();
    this.lock?.fulfil();
    this.endTakers();
  }

  endTakers() {
    while (this.takers.size > 0) this.takers.shift().end();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'readable') return;
    this.clear();
    this.source = undefined;
    this.state = 'errored';
    this.error = error;
    this.#outcome?.reject(error);
    this.lock?.reject(error);
    this.#failTakers(error);
  }

  /** @param {unknown} error */
  #failTakers(error) {
    const { takers } = this;
    this.takers = new Fifo();
    while (takers.size > 0) takers.shift().fail(error);
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  cancel(reason) {
    this.disturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.error);
    const { source } = this;
    this.clear();
    this.finish();
    return when(source?.cancel?.(reason) ?? Promise.resolve(), ignore);
  }
}

/** A stream of any values. */
class ValueOutlet extends Outlet {
  /** @type {Fifo<unknown>} */
  #chunks = new Fifo();
  /** Beside `#chunks`, if the strategy measures them. @type {Fifo<number> | undefined} */
  #sizes;
  #measure;

  /** @param {Source} source @param {import('internal/web/streams/strategy').Strategy} strategy */
  constructor(source, strategy) {
    super(source, strategy.highWaterMark);
    this.#measure = strategy.size;
    if (strategy.size) this.#sizes = new Fifo();
  }

  hasChunk() {
    return this.#chunks.size > 0;
  }

  shift() {
    const chunk = this.dequeue();
    this.drained();
    return chunk;
  }

  /** The caller has to call `drained` when it has taken all that it wants. */
  dequeue() {
    const chunk = this.#chunks.shift();
    // Rounding can take a sum of fractions below zero.
    this.total = this.#sizes ? Math.max(0, this.total - this.#sizes.shift()) : this.total - 1;
    return chunk;
  }

  clear() {
    this.total = 0;
    this.#chunks = new Fifo();
    this.#sizes &&= new Fifo();
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (this.closing || this.state !== 'readable') return;
    if (this.takers.size > 0) {
      this.takers.shift().take(chunk);
    } else if (this.#sizes) {
      const size = this.#sizeOf(chunk);
      if (this.state !== 'readable') return;
      this.#chunks.push(chunk);
      this.#sizes.push(size);
      this.total += size;
    } else {
      this.#chunks.push(chunk);
      this.total++;
    }
    this.refill();
  }

  /** @param {unknown} chunk */
  #sizeOf(chunk) {
    const measure = this.#measure;
    try {
      return checkSize(measure?.(chunk));
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }
}

module.exports = { Outlet, ValueOutlet };
