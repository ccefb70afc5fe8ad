// Reading a stream with `for await`. This is no async generator, because a chunk that is ready must take one microtask.
const { checkObject } = internalBinding('validate');
const Fifo = require('internal/shared/fifo');
const { destroy } = require('internal/stream/destroy');
const { combine } = require('internal/stream/errors');
const finished = require('internal/stream/finished');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
const RESOLVED = Promise.resolve();

/** @typedef {(value?: unknown) => IteratorResult<unknown> | undefined} Step gives no result while it has to wait */

/** Answers an iterator's calls in the order they were made. */
class Reader {
  /** Those that wait. @type {Fifo<{ step: Step, argument: unknown, resolve: Function, reject: Function }>} */
  calls = new Fifo();
  /** Whether the first of them waits for the stream. */
  asleep = false;
  /** The stream will give nothing more. */
  over = false;
  /** The iterator will give nothing more. */
  closed = false;
  /** @type {unknown} */
  error;
  /** Set by the first read. @type {Function | undefined} */
  detach;

  /** @param {Readable} stream @param {boolean} destroyOnReturn */
  constructor(stream, destroyOnReturn) {
    this.stream = stream;
    this.destroyOnReturn = destroyOnReturn;
  }

  /** @param {Step} step @param {unknown} [argument] */
  call(step, argument) {
    try {
      const result = this.calls.size === 0 && step.call(this, argument);
      if (result) return Promise.resolve(result);
    } catch (error) {
      return Promise.reject(error);
    }
    return new Promise((resolve, reject) => this.calls.push({ step, argument, resolve, reject }));
  }

  answerCalls() {
    const { calls } = this;
    while (calls.size > 0) {
      const { step, argument } = calls.peek();
      try {
        const result = step.call(this, argument);
        if (!result) return;
        calls.shift().resolve(result);
      } catch (error) {
        calls.shift().reject(error);
      }
    }
  }

  attach() {
    const { stream } = this;
    const answer = () => this.answerCalls();
    const wake = () => {
      if (this.asleep) RESOLVED.then(answer);
      this.asleep = false;
    };
    stream.on('readable', wake);
    const stopWatching = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
      this.over = true;
      this.error = error;
      wake();
    });
    this.detach = () => {
      stream.off('readable', wake);
      stopWatching();
    };
  }

  /** @type {Step} */
  next() {
    if (this.closed) return { done: true, value: undefined };
    if (!this.detach) this.attach();
    /** @type {any} */
    let chunk;
    try {
      chunk = this.stream.destroyed ? null : this.stream.read();
    } catch (error) {
      return this.fail(error);
    }
    if (typeof chunk?.then === 'function') return this.unwrap(chunk);
    if (chunk !== null) return { done: false, value: chunk };
    if (this.error) return this.fail(this.error);
    if (this.over) return this.leave(undefined);
    this.asleep = true;
    return undefined;
  }

  /** A chunk that is a promise stands for its value. @param {PromiseLike<unknown>} chunk @returns {undefined} */
  unwrap(chunk) {
    const resume = (/** @type {Step} */ step, /** @type {unknown} */ argument) => {
      Object.assign(this.calls.peek(), { step, argument });
      this.answerCalls();
    };
    Promise.resolve(chunk).then(
      (value) => resume(() => ({ done: false, value }), undefined),
      (error) => resume(this.fail, error),
    );
  }

  /** @type {Step} */
  leave(value) {
    this.close(false);
    return { done: true, value };
  }

  /** @type {Step} */
  fail(error) {
    const failure = this.closed ? error : combine(this.error, error);
    this.close(true);
    throw failure;
  }

  /** @param {boolean} failed */
  close(failed) {
    const { stream } = this;
    const wasReading = this.detach && !this.closed;
    this.closed = true;
    if (!wasReading) return;
    const leftEarly = !this.over && !failed;
    const wanted = failed || this.error || this.destroyOnReturn;
    if (wanted && (leftEarly || stream._readableState.autoDestroy)) destroy(stream, null);
    else this.detach?.();
  }
}

/** @param {Readable} stream @param {boolean} destroyOnReturn @returns {AsyncIterableIterator<any>} */
function iterate(stream, destroyOnReturn) {
  if (typeof stream.read !== 'function') {
    stream = require('internal/stream/adapters').wrap(stream, { objectMode: true });
  }
  const reader = new Reader(stream, destroyOnReturn);
  return Object.assign(Object.create(AsyncIteratorPrototype), {
    next: () => reader.call(reader.next),
    return: (/** @type {unknown} */ value) => reader.call(reader.leave, value),
    throw: (/** @type {unknown} */ error) => reader.call(reader.fail, error),
    stream,
  });
}

/** @this {Readable} @param {{ destroyOnReturn?: boolean }} options */
function iterator(options = {}) {
  return iterate(this, checkObject(options, 'options').destroyOnReturn !== false);
}

module.exports = { iterate, iterator };
