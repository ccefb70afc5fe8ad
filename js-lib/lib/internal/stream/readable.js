const binding = internalBinding('stream');
const Stream = require('internal/stream/legacy');

/** @type {OpenClass} */
const Readable = /** @type {any} */ (function (/** @type {object} */ options) {
  if (!(this instanceof Readable)) return new Readable(options);
  binding.initReadable(this, options);
});

const { prototype } = Object.setPrototypeOf(Readable, Stream);
Object.setPrototypeOf(prototype, Stream.prototype);
binding.defineReadable(prototype);
Readable.ReadableState = binding.stateClass(true);

lazy.functions(Readable, 'internal/stream/from', ['from']);
lazy.functions(Readable, 'internal/stream/adapters', ['wrap', 'fromWeb', 'toWeb']);
lazy.functions(prototype, 'internal/stream/pipe', ['pipe', 'unpipe']);
lazy.functions(prototype, 'internal/stream/iterate', ['iterator']);
lazy.functions(prototype, 'internal/stream/wrap', ['wrap']);

// Packages that copy a stream's members with `for…in` expect none of these.
const operators = ['compose', 'drop', 'filter', 'flatMap', 'map', 'take'];
operators.push('every', 'find', 'forEach', 'reduce', 'some', 'toArray');
lazy.functions(prototype, 'internal/stream/operators', operators);
operators.forEach((name) => Object.defineProperty(prototype, name, { enumerable: false }));

prototype[Symbol.asyncIterator] = function () {
  return require('internal/stream/iterate').iterate(this, true);
};

prototype[Symbol.asyncDispose] = function () {
  return require('internal/stream/destroy').dispose(this, this.readableEnded);
};

prototype[Symbol.for('nodejs.rejection')] = function (/** @type {unknown} */ error) {
  this.destroy(error);
};

module.exports = Readable;
