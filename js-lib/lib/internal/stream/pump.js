const finished = require('internal/stream/finished');

/**
 * Writes everything from an iterable to a stream, waiting whenever the stream is full.
 * @param {Iterable<unknown> | AsyncIterable<unknown>} iterable @param {Writable} destination
 * @param {boolean} end whether to end the stream afterwards
 * @param {Function} done
 */
async function pump(iterable, destination, end, done) {
  /** @type {unknown} */
  let failure;
  /** @type {PromiseWithResolvers<void> | undefined} */
  let waiting;

  const wake = (/** @type {unknown} */ error) => {
    failure = error || failure;
    if (failure) waiting?.reject(failure);
    else waiting?.resolve();
    waiting = undefined;
  };
  const progress = () => (failure ? Promise.reject(failure) : (waiting = Promise.withResolvers()).promise);

  destination.on('drain', wake);
  const stopWatching = finished(destination, { readable: false }, wake);
  try {
    if (destination.writableNeedDrain) await progress();
    for await (const chunk of iterable) {
      if (!destination.write(chunk)) await progress();
    }
    if (end) {
      destination.end();
      await progress();
    }
    done();
  } catch (thrown) {
    done(require('internal/stream/errors').combine(failure, thrown));
  } finally {
    stopWatching();
    destination.off('drain', wake);
  }
}

module.exports = pump;
