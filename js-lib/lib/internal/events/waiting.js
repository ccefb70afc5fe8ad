// `events.once` and `events.on`: events as a promise and as an async iterator.
const { abortError, invalidArgType } = internalBinding('errors');
const { checkAbortSignal, checkInteger, checkObject } = internalBinding('validate');
const Fifo = require('internal/shared/fifo');
const Subscriptions = require('internal/shared/subscriptions');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
const INSISTENT = Symbol.for('minode.insistent');

/**
 * @typedef {Partial<Record<'on' | 'once' | 'addEventListener' | 'pause' | 'resume', Function>>} Source
 * @typedef {Partial<Record<`${'high' | 'low'}Water${'M' | 'm'}ark`, number>>} Marks
 * @typedef {Marks & { signal?: AbortSignal, close?: string[] }} Options
 */

/**
 * @param {Subscriptions} subscriptions @param {Source} source @param {string} event @param {Function} listener
 * @param {boolean} [once]
 */
function listen(subscriptions, source, event, listener, once = false) {
  if (typeof source?.on === 'function') source[once ? 'once' : 'on']?.(event, listener);
  else if (source?.addEventListener) source.addEventListener(event, listener, { once, [INSISTENT]: once });
  else throw invalidArgType('emitter', 'EventEmitter', source);
  subscriptions.track(source, event, listener);
}

/**
 * Routes the source's errors and the signal's abort to `fail`.
 * @param {Subscriptions} subscriptions @param {Source} source @param {string} event
 * @param {AbortSignal | undefined} signal @param {(error: unknown) => void} fail
 */
function listenForFailure(subscriptions, source, event, signal, fail) {
  if (event !== 'error' && typeof source.on === 'function') listen(subscriptions, source, 'error', fail, true);
  if (signal) {
    const abort = () => fail(abortError(signal.reason));
    require('internal/events/abort-listener')(signal, abort);
    subscriptions.track(signal, 'abort', abort);
  }
}

/** @param {{ signal?: AbortSignal }} options */
function liveSignal(options) {
  const signal = checkAbortSignal(checkObject(options, 'options').signal, 'options.signal');
  if (signal?.aborted) throw abortError(signal.reason);
  return signal;
}

/**
 * @param {Source} source @param {string} event @param {{ signal?: AbortSignal }} options @returns {Promise<unknown[]>}
 */
async function once(source, event, options = {}) {
  const signal = liveSignal(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    const succeed = (/** @type {unknown[]} */ ...args) => {
      subscriptions.clear();
      resolve(args);
    };
    listen(subscriptions, source, event, succeed, true);
    listenForFailure(subscriptions, source, event, signal, (error) => {
      subscriptions.clear();
      reject(error);
    });
  });
}

/** Hands values to readers in order, and pauses the source while too many wait. */
class Mailbox {
  subscriptions = new Subscriptions();
  closed = false;
  paused = false;
  /** @type {Fifo<unknown>} */
  values = new Fifo();
  /** @type {Fifo<PromiseWithResolvers<IteratorResult<unknown>>>} */
  readers = new Fifo();
  /** An error that no reader has been given yet. @type {unknown} */
  error;

  /** @param {Source} source @param {number} low @param {number} high */
  constructor(source, low, high) {
    this.source = source;
    this.low = low;
    this.high = high;
  }

  /** @param {unknown} value */
  post(value) {
    if (this.readers.size > 0) {
      this.readers.shift().resolve({ value, done: false });
      return;
    }
    if (!this.paused && this.values.size >= this.high) {
      this.paused = true;
      this.source.pause?.();
    }
    this.values.push(value);
  }

  /** @returns {Promise<IteratorResult<unknown>>} */
  next() {
    if (this.values.size > 0) {
      const value = this.values.shift();
      if (this.paused && this.values.size < this.low) {
        this.paused = false;
        if (!this.closed) this.source.resume?.();
      }
      return Promise.resolve({ value, done: false });
    }
    if (this.error) {
      const { error } = this;
      this.error = undefined;
      return Promise.reject(error);
    }
    if (this.closed) return this.close();
    /** @type {PromiseWithResolvers<IteratorResult<unknown>>} */
    const reader = Promise.withResolvers();
    this.readers.push(reader);
    return reader.promise;
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.readers.size > 0) this.readers.shift().reject(error);
    else this.error = error;
    this.close();
  }

  /** @returns {Promise<IteratorResult<unknown>>} */
  close() {
    this.subscriptions.clear();
    this.closed = true;
    while (this.readers.size > 0) this.readers.shift().resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }
}

/**
 * @param {Source} source @param {string} event @param {Options} options
 * @param {(args: unknown[]) => T} pick turns an event's arguments into the value to yield
 * @returns {AsyncIterableIterator<T>}
 * @template T
 */
function iterateEvents(source, event, options, pick) {
  const signal = liveSignal(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  checkInteger(high, 'options.highWaterMark', 1);
  const low = checkInteger(options.lowWaterMark ?? options.lowWatermark ?? 1, 'options.lowWaterMark', 1);

  const mailbox = new Mailbox(source, low, high);
  const { subscriptions } = mailbox;
  listen(subscriptions, source, event, (/** @type {unknown[]} */ ...args) => mailbox.post(pick(args)));
  listenForFailure(subscriptions, source, event, signal, (error) => mailbox.fail(error));
  for (const closing of Array.from(options.close ?? [])) listen(subscriptions, source, closing, () => mailbox.close());

  const iterator = {
    next: () => mailbox.next(),
    return: () => mailbox.close(),
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      mailbox.fail(error);
    },
    [Symbol.for('nodejs.watermarkData')]: {
      low,
      high,
      get size() {
        return mailbox.values.size;
      },
      get isPaused() {
        return mailbox.paused;
      },
    },
  };
  return Object.setPrototypeOf(iterator, AsyncIteratorPrototype);
}

/** @param {Source} source @param {string} event @param {Options} options */
function on(source, event, options = {}) {
  return iterateEvents(source, event, options, (args) => args);
}

module.exports = { iterateEvents, on, once };
