const binding = internalBinding('stream');
const Stream = require('internal/stream/legacy');

/** @type {OpenClass} */
const Writable = /** @type {any} */ (function (/** @type {object} */ options) {
  if (!(this instanceof Writable)) return new Writable(options);
  binding.initWritable(this, options);
});

const { prototype } = Object.setPrototypeOf(Writable, Stream);
Object.setPrototypeOf(prototype, Stream.prototype);
binding.defineWritable(prototype);
Writable.WritableState = binding.stateClass(false);
lazy.functions(Writable, 'internal/stream/adapters', ['fromWeb', 'toWeb']);

// A duplex stream is a Writable too, though it inherits only from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} object */
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof Writable.WritableState;
  },
});

prototype.pipe = function () {
  binding.errorOrDestroy(this, binding.errors.cannotPipe());
};

prototype[Symbol.asyncDispose] = function () {
  return require('internal/stream/destroy').dispose(this, this.writableFinished);
};

prototype[Symbol.for('nodejs.rejection')] = function (/** @type {unknown} */ error) {
  this.destroy(error);
};

module.exports = Writable;
