const binding = internalBinding('stream');
const inherit = require('internal/shared/inherit');
const Stream = require('internal/stream/legacy');

/** @this {Writable} @param {object} [options] */
function Writable(options) {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [options]);
  binding.initWritable(this, options);
}

module.exports = inherit(Writable, Stream, {
  [Symbol.asyncDispose]() {
    return require('internal/stream/destroy').dispose(this, this.writableFinished);
  },
  [Symbol.for('nodejs.rejection')](/** @type {unknown} */ error) {
    this.destroy(error);
  },
});

binding.defineWritable(Writable.prototype);
Writable.WritableState = binding.stateClass(false);
lazy.functions(Writable, 'internal/web/streams/for-writable', ['fromWeb', 'toWeb']);

// A duplex stream is a Writable too, though it inherits only from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(/** @type {AnyStream | undefined} */ object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof Writable.WritableState;
  },
});

Writable.prototype.pipe = function () {
  binding.errorOrDestroy(this, internalBinding('errors').nodeError('ERR_STREAM_CANNOT_PIPE'));
};
