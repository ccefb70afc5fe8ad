// `events.once` and `events.on`: events as a promise and as an async iterator.
const { abortError, invalidArgType } = internalBinding('errors');
const events = internalBinding('events');
const { checkAbortSignal, checkInteger, checkObject } = internalBinding('validate');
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

/**
 * @param {Source} source @param {string} event @param {Options} options
 * @param {(args: unknown[]) => T} [pick] turns an event's arguments into the value to yield; by default the first
 * @returns {AsyncIterableIterator<T>}
 * @template T
 */
function iterateEvents(source, event, options, pick) {
  const signal = liveSignal(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  checkInteger(high, 'options.highWaterMark', 1);
  const low = checkInteger(options.lowWaterMark ?? options.lowWatermark ?? 1, 'options.lowWaterMark', 1);

  const subscriptions = new Subscriptions();
  const mailbox = events.mailbox(Object(source), low, high, () => subscriptions.clear(), pick);
  listen(subscriptions, source, event, mailbox.post);
  listenForFailure(subscriptions, source, event, signal, mailbox.fail);
  for (const closing of Array.from(options.close ?? [])) listen(subscriptions, source, closing, mailbox.close);

  const iterator = {
    next: mailbox.next,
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
        return mailbox.size();
      },
      get isPaused() {
        return mailbox.isPaused();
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
