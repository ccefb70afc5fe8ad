// Converting from other kinds of stream.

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

module.exports = { wrap };
