// The inside of a WritableStream: the state of the stream, of its controller and of its writer.
const Fifo = require('internal/shared/fifo');
const { invalidState } = require('internal/web/interface');
const { Outcome, afterStart, when } = require('internal/web/streams/steps');
const { checkSize } = require('internal/web/streams/strategy');

/**
 * None of these throws.
 * @typedef {object} Sink
 * @property {(chunk: unknown, done: () => void, failed: (error: unknown) => void) => void} write
 *   reports later, never at once
 * @property {() => Promise<unknown>} close
 * @property {(reason: unknown) => Promise<unknown>} abort
 */

/** @typedef {{ resolve(): void, reject(error: unknown): void }} Receipt */
/** @typedef {{ chunk: unknown, size: number, receipt: Receipt }} Write */

/** What the holder of the lock is told. */
class WriterLock {
  ready = new Outcome();
  closed = new Outcome();
  /** Called as soon as back-pressure ends, before `ready` can say so. @type {(() => void) | undefined} */
  onReady;
}

class Inlet {
  /**
   * An erroring stream waits for the sink to finish what it is doing.
   * @type {'writable' | 'erroring' | 'errored' | 'closed'}
   */
  state = 'writable';
  /** @type {unknown} */
  error;
  /** @type {WriterLock | undefined} */
  lock;
  /** The sum of the sizes of the writes that are not finished. */
  total = 0;
  highWaterMark;
  /** Set from the call of `close` until the sink has answered it. @type {PromiseWithResolvers<void> | undefined} */
  closing;
  /** @type {Fifo<Write>} */
  #writes = new Fifo();
  /** @type {Write | undefined} */
  #current;
  /** The sink is starting, writing or closing. */
  #busy = true;
  /**
   * An abort that waits for the sink.
   * @type {{ result: PromiseWithResolvers<void>, reason: unknown, tellsSink: boolean } | undefined}
   */
  #abort;
  /** @type {AbortController | undefined} */
  #aborter;
  /** @type {Outcome | undefined} */
  #outcome;
  #sink;
  #measure;

  /** @param {Sink} sink @param {import('internal/web/streams/strategy').Strategy} strategy */
  constructor(sink, { highWaterMark, size }) {
    this.#sink = sink;
    this.#measure = size;
    this.highWaterMark = highWaterMark;
    this.isFull = highWaterMark <= 0;
  }

  /** @param {unknown} [result] what the sink's `start` returned */
  start(result) {
    const started = () => {
      this.#busy = false;
      this.#advance();
    };
    afterStart(result, started, (error) => this.#sinkFailed(error));
    return this;
  }

  get aborter() {
    return (this.#aborter ??= new (require('internal/events/abort').AbortController)());
  }

  get desiredSize() {
    if (this.state === 'writable') return this.highWaterMark - this.total;
    return this.state === 'closed' ? 0 : null;
  }

  get isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  /** Settles with the stream, whoever holds the lock. */
  get outcome() {
    return (this.#outcome ??= this.#settleIfOver(new Outcome()));
  }

  /** @param {Outcome} outcome */
  #settleIfOver(outcome) {
    if (this.state === 'closed') outcome.fulfil();
    else if (this.state === 'errored') outcome.reject(this.error);
    return outcome;
  }

  acquire() {
    if (this.lock) throw invalidState('WritableStream is locked');
    const lock = new WriterLock();
    if (this.state === 'erroring' || this.state === 'errored') lock.ready.reject(this.error);
    else if (!this.isFull || this.closing || this.state === 'closed') lock.ready.fulfil();
    this.#settleIfOver(lock.closed);
    return (this.lock = lock);
  }

  /** @param {boolean} [isWatched] whether anybody can see the lock's outcomes */
  release(isWatched = false) {
    if (isWatched && this.lock) {
      const error = invalidState('Writer has been released');
      this.lock.ready.reject(error);
      this.lock.closed.reject(error);
    }
    this.lock = undefined;
  }

  /** @param {unknown} chunk @param {Receipt} receipt */
  write(chunk, receipt) {
    const { lock } = this;
    const size = this.#measure ? this.#sizeOf(chunk) : 1;
    if (lock !== this.lock) return receipt.reject(invalidState('Mismatched WritableStreams'));
    if (this.state !== 'writable' || this.closing) {
      const isClosed = this.state === 'closed' || (this.closing && this.state !== 'errored');
      return receipt.reject(isClosed ? invalidState('WritableStream is closed') : this.error);
    }
    const write = { chunk, size: 1, receipt };
    this.#writes.push(write);
    if (size !== 1) {
      try {
        write.size = checkSize(size);
      } catch (error) {
        return this.fail(error);
      }
    }
    this.total += write.size;
    if (!this.isFull && this.total >= this.highWaterMark) {
      this.isFull = true;
      lock?.ready.reopen();
    }
    if (!this.#busy) this.#advance();
  }

  /** @param {unknown} chunk */
  #sizeOf(chunk) {
    const measure = this.#measure;
    try {
      return measure?.(chunk);
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  /** Gives the sink its next job, if it is free. */
  #advance() {
    if (this.#busy) return;
    if (this.state === 'erroring') return this.#finishErroring();
    if (this.state !== 'writable') return;
    if (this.#writes.size > 0) {
      this.#busy = true;
      this.#current = this.#writes.shift();
      this.#sink.write(this.#current.chunk, this.wrote, this.writeFailed);
    } else if (this.closing) {
      this.#busy = true;
      this.#measure = undefined;
      when(
        this.#sink.close(),
        () => this.#closed(),
        (error) => this.#closeFailed(error),
      );
    }
  }

  wrote = () => {
    const { size, receipt } = /** @type {Write} */ (this.#current);
    this.#current = undefined;
    this.#busy = false;
    receipt.resolve();
    // Rounding can take a sum of fractions below zero.
    this.total = this.total > size ? this.total - size : 0;
    if (this.isFull && this.total < this.highWaterMark && this.state === 'writable' && !this.closing) {
      this.isFull = false;
      this.lock?.ready.fulfil();
      this.lock?.onReady?.();
    }
    if (!this.#busy) this.#advance();
  };

  writeFailed = (/** @type {unknown} */ error) => {
    this.#current?.receipt.reject(error);
    this.#current = undefined;
    this.#sinkFailed(error);
  };

  /** @param {unknown} error */
  #sinkFailed(error) {
    this.#busy = false;
    if (this.state === 'writable') this.fail(error);
    else this.#finishErroring();
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.isOver) return Promise.reject(invalidState('WritableStream is closed'));
    const closing = (this.closing = Promise.withResolvers());
    if (this.isFull && this.state === 'writable') this.lock?.ready.fulfil();
    this.#advance();
    return closing.promise;
  }

  /** A close that succeeds wins over an error or an abort that came while it ran. */
  #closed() {
    this.closing?.resolve();
    this.#abort?.result.resolve();
    this.closing = this.#abort = this.error = undefined;
    this.state = 'closed';
    this.lock?.closed.fulfil();
    this.#outcome?.fulfil();
  }

  /** @param {unknown} error */
  #closeFailed(error) {
    this.closing?.reject(error);
    this.#abort?.result.reject(error);
    this.closing = this.#abort = undefined;
    this.#sinkFailed(error);
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  abort(reason) {
    if (!this.isOver) this.aborter.abort(reason);
    // A listener of the signal may have ended the stream.
    if (this.isOver) return Promise.resolve();
    if (this.#abort) return this.#abort.result.promise;
    const result = /** @type {PromiseWithResolvers<void>} */ (Promise.withResolvers());
    this.#abort = { result, reason, tellsSink: this.state === 'writable' };
    this.fail(reason);
    return result.promise;
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.error = error;
    this.#measure = undefined;
    this.lock?.ready.reject(error);
    this.#advance();
  }

  #finishErroring() {
    this.state = 'errored';
    this.total = 0;
    while (this.#writes.size > 0) this.#writes.shift().receipt.reject(this.error);
    const abort = this.#abort;
    this.#abort = undefined;
    if (!abort?.tellsSink) {
      abort?.result.reject(this.error);
      this.#announceError();
      return;
    }
    const aborted = () => {
      abort.result.resolve();
      this.#announceError();
    };
    when(this.#sink.abort(abort.reason), aborted, (error) => {
      abort.result.reject(error);
      this.#announceError();
    });
  }

  #announceError() {
    this.closing?.reject(this.error);
    this.closing = undefined;
    this.#outcome?.reject(this.error);
    if (this.lock?.closed.state === 'pending') this.lock.closed.reject(this.error);
  }
}

module.exports = { Inlet };
