// The iterator of a stream. The binding answers its calls; this file listens to the stream and lets go of it.
const { defineReader } = internalBinding('stream');
const { checkObject } = internalBinding('validate');
const { destroy } = require('internal/stream/destroy');
const finished = require('internal/stream/finished');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/** @param {Readable} stream @param {boolean} destroyOnReturn @returns {AsyncIterableIterator<any>} */
function iterate(stream, destroyOnReturn) {
  if (typeof stream.read !== 'function') {
    stream = require('internal/stream/adapters').wrap(stream, { objectMode: true });
  }
  const iterator = Object.create(AsyncIteratorPrototype);
  defineReader(iterator, stream, (wake, onOver) => {
    stream.on('readable', wake);
    const stopWatching = finished(stream, { writable: false }, onOver);
    return (leftEarly, hasFailed) => {
      if ((hasFailed || destroyOnReturn) && (leftEarly || stream._readableState.autoDestroy)) {
        destroy(stream, null);
      } else {
        stream.off('readable', wake);
        stopWatching();
      }
    };
  });
  return Object.assign(iterator, { stream });
}

/** @this {Readable} @param {{ destroyOnReturn?: boolean }} options */
function iterator(options = {}) {
  return iterate(this, checkObject(options, 'options').destroyOnReturn !== false);
}

module.exports = { iterate, iterator };
