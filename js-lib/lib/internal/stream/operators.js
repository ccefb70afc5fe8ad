// The methods that treat a readable stream as a sequence: `map`, `filter`, `reduce` and the rest.
const { abortError, nodeError, outOfRange } = internalBinding('errors');
const { checkAbortSignal, checkFunction, checkInteger, checkObject } = internalBinding('validate');
const { from } = require('internal/stream/from');

/** @typedef {{ signal?: AbortSignal, concurrency?: number, highWaterMark?: number } | undefined} Options */

/** What a mapping function returns for a value that is to be left out. */
const SKIP = Symbol('skip');

/** @param {Options} options */
function signalOf(options) {
  if (options == null) return undefined;
  return checkAbortSignal(checkObject(options, 'options').signal ?? undefined, 'options.signal');
}

/** @param {AbortSignal | undefined} signal */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal.reason);
}

/** @param {unknown} value */
function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

/** @param {AsyncIterable<unknown>} source @param {Function} callback @param {Options} options */
function mapped(source, callback, options) {
  checkFunction(callback, 'fn');
  const signal = signalOf(options);
  const concurrency = checkInteger(Math.floor(options?.concurrency ?? 1), 'options.concurrency', 1);
  const spare = checkInteger(Math.floor(options?.highWaterMark ?? concurrency - 1), 'options.highWaterMark', 0);
  const limits = { concurrency, capacity: concurrency + spare };
  return require('internal/stream/map-ahead')(source, callback, SKIP, limits, signal);
}

/** @param {AsyncIterable<unknown>} source @param {Function} test @param {Options} options */
function filtered(source, test, options) {
  checkFunction(test, 'fn');
  const keep = async (/** @type {unknown} */ value, /** @type {object} */ extra) => {
    return (await test(value, extra)) ? value : SKIP;
  };
  return mapped(source, keep, options);
}

/** @param {AsyncIterable<any>} sequences */
async function* flattened(sequences) {
  for await (const sequence of sequences) yield* sequence;
}

/** @param {AsyncIterable<unknown>} source @param {number} count @param {AbortSignal | undefined} signal */
async function* dropping(source, count, signal) {
  throwIfAborted(signal);
  for await (const value of source) {
    throwIfAborted(signal);
    if (count-- <= 0) yield value;
  }
}

/** @param {AsyncIterable<unknown>} source @param {number} count @param {AbortSignal | undefined} signal */
async function* taking(source, count, signal) {
  throwIfAborted(signal);
  for await (const value of source) {
    throwIfAborted(signal);
    if (count-- > 0) yield value;
    // Stop now, not when one value too many arrives: it may never come.
    if (count <= 0) return;
  }
}

/** @satisfies {ThisType<Readable>} */
const operators = {
  map(/** @type {Function} */ callback, /** @type {Options} */ options) {
    return from(mapped(this, callback, options));
  },

  filter(/** @type {Function} */ test, /** @type {Options} */ options) {
    return from(filtered(this, test, options));
  },

  flatMap(/** @type {Function} */ callback, /** @type {Options} */ options) {
    return from(flattened(mapped(this, callback, options)));
  },

  drop(/** @type {number} */ count, /** @type {Options} */ options) {
    const signal = signalOf(options);
    return from(dropping(this, toCount(count), signal));
  },

  take(/** @type {number} */ count, /** @type {Options} */ options) {
    const signal = signalOf(options);
    return from(taking(this, toCount(count), signal));
  },

  compose(/** @type {unknown} */ stage, /** @type {Options} */ options) {
    const signal = signalOf(options);
    const composed = require('internal/stream/compose').compose(this, stage);
    return signal ? require('internal/stream/add-abort-signal')(signal, composed) : composed;
  },

  async find(/** @type {Function} */ test, /** @type {Options} */ options) {
    for await (const value of filtered(this, test, options)) return value;
    return undefined;
  },

  async some(/** @type {Function} */ test, /** @type {Options} */ options) {
    for await (const _ of filtered(this, test, options)) return true;
    return false;
  },

  /** @returns {Promise<boolean>} */
  async every(/** @type {Function} */ test, /** @type {Options} */ options) {
    checkFunction(test, 'fn');
    const fails = async (/** @type {unknown[]} */ ...args) => !(await test(...args));
    return !(await operators.some.call(this, fails, options));
  },

  async forEach(/** @type {Function} */ callback, /** @type {Options} */ options) {
    checkFunction(callback, 'fn');
    const visit = async (/** @type {unknown} */ value, /** @type {object} */ extra) => {
      await callback(value, extra);
      return SKIP;
    };
    await mapped(this, visit, options).next();
  },

  async toArray(/** @type {Options} */ options) {
    const signal = signalOf(options);
    const values = [];
    for await (const value of this) {
      throwIfAborted(signal);
      values.push(value);
    }
    return values;
  },

  async reduce(/** @type {Function} */ reducer, /** @type {unknown} */ total, /** @type {Options} */ options) {
    checkFunction(reducer, 'reducer');
    const signal = signalOf(options);
    if (signal?.aborted) {
      const error = abortError(signal.reason);
      await require('stream/promises').finished(this.destroy(error));
      throw error;
    }
    const controller = new AbortController();
    const forwarding = signal && require('internal/events/abort-listener')(signal, () => controller.abort());
    let started = arguments.length > 1;
    try {
      for await (const value of this) {
        throwIfAborted(signal);
        total = started ? await reducer(total, value, { signal: controller.signal }) : value;
        started = true;
      }
    } finally {
      forwarding?.[Symbol.dispose]();
      controller.abort();
    }
    if (!started) throw nodeError('ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
    return total;
  },
};

module.exports = operators;
