const binding = internalBinding('stream');
const inherit = require('internal/shared/inherit');
const Stream = require('internal/stream/legacy');

/** @this {Readable} @param {object} [options] */
function Readable(options) {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  binding.initReadable(this, options);
}

const ReadableClass = inherit(Readable, Stream, {
  [Symbol.asyncIterator]() {
    return require('internal/stream/iterate').iterate(this, true);
  },
  [Symbol.asyncDispose]() {
    return require('internal/stream/destroy').dispose(this, this.readableEnded);
  },
  [Symbol.for('nodejs.rejection')](/** @type {unknown} */ error) {
    this.destroy(error);
  },
});

const { prototype } = ReadableClass;
binding.defineReadable(prototype);
lazy.functions(prototype, 'internal/stream/pipe', ['pipe', 'unpipe']);
lazy.functions(prototype, 'internal/stream/iterate', ['iterator']);
lazy.functions(prototype, 'internal/stream/wrap', ['wrap']);
lazy.functions(Readable, 'internal/web/streams/for-readable', ['fromWeb', 'toWeb']);

// Packages that copy a stream's members with `for…in` expect none of these.
const operators = /** @type {const} */ (['compose', 'drop', 'filter', 'flatMap', 'map', 'take']);
const consumers = /** @type {const} */ (['every', 'find', 'forEach', 'reduce', 'some', 'toArray']);
lazy.functions(prototype, 'internal/stream/operators', [...operators, ...consumers]);
[...operators, ...consumers].forEach((name) => Object.defineProperty(prototype, name, { enumerable: false }));

Readable.ReadableState = binding.stateClass(true);
lazy.functions(Readable, 'internal/stream/from', ['from']);
lazy.functions(Readable, 'internal/stream/adapters', ['wrap']);

module.exports = ReadableClass;
