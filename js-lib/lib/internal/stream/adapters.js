// The static functions that convert from and to other kinds of stream.
const { notBuilt } = internalBinding('errors');

/** `Readable.wrap`. @param {AnyStream} old @param {object} [options] @returns {Readable} */
function wrap(old, options) {
  const Readable = require('internal/stream/readable');
  const readable = new Readable({
    objectMode: old.readableObjectMode ?? old.objectMode ?? true,
    ...options,
    destroy(/** @type {unknown} */ error, /** @type {Function} */ done) {
      require('internal/stream/destroy').destroy(old, error);
      done(error);
    },
  });
  return readable.wrap(old);
}

function fromWeb() {
  throw notBuilt('Converting from a web stream (fromWeb)');
}

function toWeb() {
  throw notBuilt('Converting to a web stream (toWeb)');
}

module.exports = { fromWeb, toWeb, wrap };
