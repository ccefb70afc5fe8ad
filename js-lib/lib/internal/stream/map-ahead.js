const { abortError } = internalBinding('errors');
const Fifo = require('internal/shared/fifo');

/** Lets one task sleep until another has something for it. */
class Bell {
  /** @type {Function | undefined} */
  sleeper;

  wait() {
    return new Promise((resolve) => {
      this.sleeper = resolve;
    });
  }

  ring() {
    this.sleeper?.();
    this.sleeper = undefined;
  }
}

/** Starts calls ahead of the consumer, within the limits, and keeps their results in order. */
class Producer {
  /** Promises of results. @type {Fifo<Promise<unknown>>} */
  results = new Fifo();
  running = 0;
  /** No further call is to be started. */
  stopped = false;
  /** No further result will be queued. */
  exhausted = false;
  room = new Bell();
  news = new Bell();

  /** @param {{ concurrency: number, capacity: number }} limits */
  constructor(limits) {
    this.limits = limits;
  }

  isFull() {
    return !this.stopped && (this.running >= this.limits.concurrency || this.results.size >= this.limits.capacity);
  }

  makeRoom() {
    if (!this.isFull()) this.room.ring();
  }

  /** @param {Promise<unknown>} result */
  add(result) {
    const settled = () => {
      this.running--;
      this.makeRoom();
    };
    this.running++;
    result.then(settled, () => {
      this.stopped = true;
      settled();
    });
    this.results.push(result);
    this.news.ring();
  }

  /** @param {AsyncIterable<unknown>} source @param {Function} callback @param {AbortSignal} signal */
  async run(source, callback, signal) {
    try {
      for await (const value of source) {
        if (this.stopped) return;
        if (signal.aborted) throw abortError();
        this.add(Promise.resolve(callback(value, { signal })));
        if (this.isFull()) await this.room.wait();
      }
    } catch (error) {
      this.add(Promise.reject(error));
    } finally {
      this.exhausted = true;
      this.news.ring();
    }
  }
}

/**
 * Yields what `callback` gives for each value, in the source's order, with several calls in flight.
 * @param {AsyncIterable<unknown>} source @param {Function} callback
 * @param {symbol} skip a result that is not yielded
 * @param {{ concurrency: number, capacity: number }} limits calls in flight, and results held
 * @param {AbortSignal | undefined} outerSignal
 */
async function* mapAhead(source, callback, skip, limits, outerSignal) {
  const signal = AbortSignal.any(outerSignal ? [outerSignal] : []);
  const producer = new Producer(limits);
  const { results } = producer;
  producer.run(source, callback, signal);
  try {
    while (results.size > 0 || !producer.exhausted) {
      if (results.size === 0) {
        await producer.news.wait();
        continue;
      }
      const result = await results.peek();
      if (signal.aborted) throw abortError();
      if (result !== skip) yield result;
      results.shift();
      producer.makeRoom();
    }
    // On Node the end of the source takes a microtask, as a result does.
    await null;
  } finally {
    producer.stopped = true;
    producer.makeRoom();
  }
}

module.exports = mapAhead;
