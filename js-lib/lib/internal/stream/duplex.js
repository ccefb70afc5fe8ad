const binding = internalBinding('stream');
const Readable = require('internal/stream/readable');

/** @type {OpenClass} */
const Duplex = /** @type {any} */ (function (/** @type {object} */ options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  binding.initDuplex(this, options);
});

Object.setPrototypeOf(Duplex, Readable);
Object.setPrototypeOf(Duplex.prototype, Readable.prototype);
binding.defineWritable(Duplex.prototype);
lazy.functions(Duplex, 'internal/stream/duplex-from', ['from']);

module.exports = Duplex;
