// Streams that read from an iterable.
const { invalidArgType } = internalBinding('errors');
const { puller } = internalBinding('stream');
const Readable = require('internal/stream/readable');

/**
 * Tells an iterator that no more is wanted, through `throw` if the stream failed.
 * @param {Iterator<unknown> | AsyncIterator<unknown>} iterator
 * @param {unknown} error
 */
async function closeIterator(iterator, error) {
  if (error != null && typeof iterator.throw === 'function') {
    const step = await iterator.throw(error);
    await step.value;
    if (step.done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/**
 * @template {Readable} T
 * @param {Class<T>} Class `Readable` or a subclass
 * @param {any} iterable @param {object} [options]
 */
function streamFrom(Class, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const stream = new Class({ objectMode: true, ...options });
    stream._read = () => {
      stream.push(iterable);
      stream.push(null);
    };
    return stream;
  }

  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidArgType('iterable', ['Iterable'], iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  stream._read = puller(stream, iterator, isAsync);
  stream._destroy = (error, done) => {
    // The tick keeps a throw from `done` out of the promise chain.
    const report = (/** @type {unknown} */ closingError) => process.nextTick(done, closingError || error);
    closeIterator(iterator, error).then(report, report);
  };
  return stream;
}

/** @param {any} iterable @param {object} [options] */
function from(iterable, options) {
  return streamFrom(Readable, iterable, options);
}

module.exports = { from, streamFrom };
