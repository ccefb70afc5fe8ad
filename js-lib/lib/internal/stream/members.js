// The members of `stream` that are each a whole file. Reading one loads only that file.
module.exports = {
  get Transform() {
    return require('internal/stream/transform');
  },
  get PassThrough() {
    return require('internal/stream/passthrough');
  },
  get addAbortSignal() {
    return require('internal/stream/add-abort-signal');
  },
  get finished() {
    return require('internal/stream/finished');
  },
  get promises() {
    return require('stream/promises');
  },
};
