const timers = internalBinding('timers');
const { abortError, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkBoolean, checkNumber, checkObject } = internalBinding('validate');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} WaitOptions */

/**
 * Checks the arguments that every wait shares.
 * @param {number | undefined} delay @param {WaitOptions} options @returns {WaitOptions}
 */
function readOptions(delay, options) {
  if (delay !== undefined) checkNumber(delay, 'delay');
  const { signal, ref = true } = checkObject(options, 'options');
  checkAbortSignal(signal, 'options.signal');
  checkBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal.reason);
  return { signal, ref };
}

/**
 * A promise that a timer or an immediate resolves, unless the signal comes first.
 * @template T @param {number | undefined} delay @param {WaitOptions} options
 * @param {(resolve: (value: T) => void) => TimerHandle} start @returns {Promise<T>}
 */
function wait(delay, options, start) {
  /** @type {Disposable | undefined} */
  let listener;
  const waiting = new Promise((resolve, reject) => {
    const { signal, ref } = readOptions(delay, options);
    const timer = start(resolve);
    if (!ref) timer.unref();
    if (signal === undefined) return;
    listener = require('internal/events/abort-listener')(signal, () => {
      if (timer._destroyed) return;
      timer[Symbol.dispose]();
      reject(abortError(signal.reason));
    });
  });
  if (listener === undefined) return waiting;
  // As in Node, a wait with a signal settles some microtasks later: it passes through two more promises.
  return new Promise((resolve, reject) => {
    waiting.then().finally(() => listener?.[Symbol.dispose]()).then(resolve, reject);
  });
}

/** @template T @param {number} [delay] @param {T} [value] @param {WaitOptions} [options] @returns {Promise<T>} */
function setTimeout(delay, value, options = {}) {
  return wait(delay, options, (resolve) => timers.setTimeout(resolve, delay, value));
}

/** @template T @param {T} [value] @param {WaitOptions} [options] @returns {Promise<T>} */
function setImmediate(value, options = {}) {
  return wait(undefined, options, (resolve) => timers.setImmediate(resolve, value));
}

/**
 * Yields once for each beat, also for those that pass while the consumer is busy.
 * @template T @param {number} [delay] @param {T} [value] @param {WaitOptions} [options] @returns {AsyncGenerator<T | undefined>}
 */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = readOptions(delay, options);
  let beats = 0;
  /** @type {PromiseWithResolvers<void> | undefined} */
  let nextBeat;
  const interval = timers.setInterval(() => {
    beats++;
    nextBeat?.resolve();
  }, delay);
  if (!ref) interval.unref();
  const listener = signal && require('internal/events/abort-listener')(signal, () => {
    timers.clearInterval(interval);
    if (beats === 0) nextBeat?.resolve(Promise.reject(abortError(signal.reason)));
  });
  try {
    while (beats > 0 || !signal?.aborted) {
      if (beats === 0) {
        nextBeat = Promise.withResolvers();
        await nextBeat.promise;
        nextBeat = undefined;
      }
      yield value;
      beats--;
    }
    throw abortError(signal.reason);
  } finally {
    timers.clearInterval(interval);
    listener?.[Symbol.dispose]();
  }
}

/** @param {unknown} receiver */
function checkScheduler(receiver) {
  if (receiver !== scheduler) throw nodeError('ERR_INVALID_THIS', 'Scheduler');
}

class Scheduler {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  /** @returns {Promise<void>} */
  yield() {
    checkScheduler(this);
    return setImmediate();
  }

  /** @param {number} delay @param {WaitOptions} [options] @returns {Promise<void>} */
  wait(delay, options) {
    checkScheduler(this);
    return setTimeout(delay, undefined, options);
  }
}

/** @type {Scheduler} */
const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
