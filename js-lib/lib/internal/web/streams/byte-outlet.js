// The inside of a byte stream, whose source can write straight into memory that the reader lends.
const { Outlet } = internalBinding('web_streams');
const Fifo = require('internal/shared/fifo');
const { invalidState, valueOutOfRange } = require('internal/web/interface');

/** @typedef {new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView} ViewClass */

const UNTRANSFERABLE = Symbol.for('minode.untransferable');
const typedArrayName = /** @type {(this: unknown) => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get
);

/** Takes the memory away from whoever else has views of it. @param {ArrayBufferLike} buffer */
function seize(buffer) {
  if (Object.hasOwn(buffer, UNTRANSFERABLE))
    throw new TypeError('ArrayBuffer is not detachable and could not be cloned.');
  return /** @type {ArrayBuffer} */ (buffer).transferToFixedLength();
}

/** Memory that a read has lent, and how much of it is filled. */
class Loan {
  filled = 0;
  /** The reader has let go. What the source puts here goes to the queue. */
  isOrphan = false;

  /**
   * @param {ArrayBufferView} view its buffer is taken over
   * @param {number} least how many elements the read waits for
   */
  constructor(view, least) {
    const name = typedArrayName.call(view);
    const classes = /** @type {Record<string, ViewClass & { BYTES_PER_ELEMENT?: number }>} */ (
      /** @type {unknown} */ (globalThis)
    );
    this.View = classes[name ?? 'DataView'];
    this.isBuffer = Buffer.isBuffer(view);
    this.unit = this.View.BYTES_PER_ELEMENT ?? 1;
    this.least = least * this.unit;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.buffer = seize(view.buffer);
    this.capacity = this.buffer.byteLength;
  }

  /** The part that is still to be filled. */
  room() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.length - this.filled);
  }

  /** A copy of the last of the filled bytes. @param {number} count */
  copyOfLast(count) {
    const end = this.offset + this.filled;
    return new Uint8Array(this.buffer.slice(end - count, end));
  }

  /** @returns {ArrayBufferView} the filled part, as the kind of view that was lent */
  repay() {
    const buffer = seize(this.buffer);
    if (this.isBuffer) return Buffer.from(buffer, this.offset, this.filled);
    return new this.View(buffer, this.offset, this.filled / this.unit);
  }
}

/** The outlet asks it for `shift` and `isLending`, and tells it `onWait`, `onRelease` and `onClear`. */
class ByteOutlet extends Outlet {
  /** @type {Fifo<Uint8Array>} */
  #chunks = new Fifo();
  /** How much of the first chunk has been read. */
  #used = 0;
  /** In the order of the reads; orphans come first. @type {Fifo<Loan>} */
  loans = new Fifo();
  /** Whether the waiting reads brought their own views. */
  lending = false;
  /** The source's sight of the first loan. @type {{ view: Uint8Array | null } | undefined} */
  #offer;

  /**
   * @param {Source} source
   * @param {number} [highWaterMark]
   * @param {number} [autoAllocate] the size of the memory to offer when a read lends none
   */
  constructor(source, highWaterMark = 0, autoAllocate = 0) {
    super(source, { highWaterMark }, true);
    this.autoAllocate = autoAllocate;
  }

  /** The same object until the source has answered it. Then its `view` is null. */
  get offer() {
    if (this.loans.size > 0) this.#offer ??= { view: this.loans.peek().room() };
    return this.#offer;
  }

  #withdrawOffer() {
    if (this.#offer) this.#offer.view = null;
    this.#offer = undefined;
  }

  shift() {
    const whole = this.#chunks.shift();
    const chunk = this.#used > 0 ? whole.subarray(this.#used) : whole;
    this.#used = 0;
    this.count(-chunk.length);
    this.drained();
    return chunk;
  }

  /** @param {Uint8Array} chunk */
  #store(chunk) {
    this.#chunks.push(chunk);
    this.count(chunk.length);
  }

  onClear() {
    this.#withdrawOffer();
    this.#used = 0;
    this.#chunks = new Fifo();
    this.loans = new Fifo();
  }

  /** A read that lends no memory is about to wait. It fails with what this throws. */
  onWait() {
    this.lending = false;
    if (this.autoAllocate > 0) this.loans.push(new Loan(new Uint8Array(this.autoAllocate), 1));
  }

  onRelease() {
    if (this.loans.size === 0) return;
    // The source may be writing into the first.
    const first = this.loans.peek();
    first.isOrphan = true;
    this.loans = new Fifo();
    this.loans.push(first);
  }

  isLending() {
    return this.lending && this.loans.size > 0;
  }

  close() {
    if (!this.isOpen) return;
    const first = this.total === 0 && this.loans.size > 0 ? this.loans.peek() : undefined;
    if (first && first.filled % first.unit !== 0) throw this.#failOnPartialElement();
    super.close();
  }

  /** Closes, and gives back any memory that is lent, for a source that writes into none. */
  end() {
    this.close();
    if (this.state === 'closed' && this.loans.size > 0) this.respond(0);
  }

  #failOnPartialElement() {
    const error = invalidState('Partial read');
    this.fail(error);
    return error;
  }

  /** @param {ArrayBufferView} view @param {number} least @param {Taker<any>} taker */
  readInto(view, least, taker) {
    this.disturb();
    if (this.state === 'errored') return taker.fail(this.error);
    let loan;
    try {
      loan = new Loan(view, least);
    } catch (error) {
      return taker.fail(error);
    }
    const isFirst = this.loans.size === 0;
    if (isFirst && this.state === 'closed') return taker.end(loan.repay());
    if (isFirst && this.total > 0) {
      if (this.#fill(loan)) {
        const filled = loan.repay();
        this.drained();
        return taker.take(filled);
      }
      if (!this.isOpen) return taker.fail(this.#failOnPartialElement());
    }
    this.lending = true;
    this.loans.push(loan);
    this.enlist(taker);
    if (isFirst) this.refill();
  }

  /**
   * Moves bytes from the queue, and tells whether the read has enough. A part of an element is then left queued.
   * @param {Loan} loan
   */
  #fill(loan) {
    const reachable = Math.min(loan.length, loan.filled + this.total);
    const whole = reachable - (reachable % loan.unit);
    const isEnough = whole >= loan.least;
    const goal = isEnough ? whole : reachable;
    while (loan.filled < goal) {
      const chunk = this.#chunks.peek();
      const count = Math.min(goal - loan.filled, chunk.length - this.#used);
      loan.room().set(chunk.subarray(this.#used, this.#used + count));
      loan.filled += count;
      this.count(-count);
      this.#used += count;
      if (this.#used < chunk.length) continue;
      this.#chunks.shift();
      this.#used = 0;
    }
    return isEnough;
  }

  /**
   * Gives what is queued to the reads that wait. All are filled before any is told, since telling can run a program's
   * code.
   * @param {Loan[]} ready those that have enough already
   * @param {boolean} [fills] whether memory that was allocated for plain reads is filled too, rather than dropped
   */
  #serve(ready, fills = this.lending) {
    if (fills) {
      while (this.total > 0 && this.loans.size > 0 && this.#fill(this.loans.peek())) ready.push(this.loans.shift());
    }
    for (let index = 0; index < ready.length; index++) this.give(ready[index].repay());
    while (!this.lending && this.total > 0 && this.waiting > 0) {
      if (this.loans.size > 0) this.loans.shift();
      this.give(this.shift());
    }
  }

  #adoptOrphan() {
    const loan = this.loans.shift();
    if (loan.filled > 0) this.#store(loan.copyOfLast(loan.filled));
  }

  /** @param {ArrayBufferView} view its buffer is taken over */
  enqueueView(view) {
    const { byteOffset, byteLength } = view;
    this.enqueue(new Uint8Array(seize(view.buffer), byteOffset, byteLength));
  }

  /** @param {Uint8Array} chunk not empty, and in memory that nobody else has */
  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.loans.size > 0) {
      const first = this.loans.peek();
      if (first.buffer.detached) throw invalidState('Destination ArrayBuffer is detached');
      this.#withdrawOffer();
      first.buffer = seize(first.buffer);
      if (first.isOrphan) this.#adoptOrphan();
    }
    if (this.total === 0 && this.loans.size === 0 && this.waiting > 0) {
      this.give(chunk);
    } else {
      this.#store(chunk);
      if (this.waiting > 0) this.#serve([]);
    }
    this.refill();
  }

  /** @param {number} count how many bytes the source wrote into the offered view */
  respond(count) {
    const first = this.loans.peek();
    if (!(count >= 0) || (this.state === 'closed') !== (count === 0)) {
      throw internalBinding('errors').invalidArgValue('bytesWritten', count);
    }
    if (first.filled + count > first.length) throw valueOutOfRange('bytesWritten', count);
    this.#accept(first.buffer, count);
  }

  /** @param {ArrayBufferView} view of the offered memory, which may have moved to another buffer */
  respondWith(view) {
    const first = this.loans.peek();
    const { buffer, byteLength, byteOffset } = view;
    if (this.state === 'closed' && byteLength > 0) throw invalidState('View is not zero-length');
    if (this.state !== 'closed' && byteLength === 0) throw invalidState('View is zero-length');
    const isInPlace = byteOffset === first.offset + first.filled && buffer.byteLength === first.capacity;
    if (!isInPlace || first.filled + byteLength > first.length) throw valueOutOfRange('view', view);
    this.#accept(buffer, byteLength);
  }

  /** @param {ArrayBufferLike} buffer @param {number} count */
  #accept(buffer, count) {
    const first = this.loans.peek();
    first.buffer = seize(buffer);
    first.filled += count;
    this.#withdrawOffer();
    if (this.state === 'closed') {
      if (first.isOrphan) this.loans.shift();
      while (this.lending && this.waiting > 0) this.giveEnd(this.loans.shift().repay());
    } else if (first.isOrphan) {
      this.#adoptOrphan();
      this.#serve([], true);
    } else if (first.filled >= first.least) {
      const spare = first.filled % first.unit;
      if (spare > 0) this.#store(first.copyOfLast(spare));
      first.filled -= spare;
      this.#serve([this.loans.shift()]);
    }
    this.refill();
  }
}

module.exports = { ByteOutlet };
