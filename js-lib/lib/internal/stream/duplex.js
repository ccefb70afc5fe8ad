const binding = internalBinding('stream');
const inherit = require('internal/shared/inherit');
const Readable = require('internal/stream/readable');

/** @this {Duplex} @param {object} [options] */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  binding.initDuplex(this, options);
}

module.exports = inherit(Duplex, Readable);
binding.defineWritable(Duplex.prototype);
lazy.functions(Duplex, 'internal/stream/duplex-from', ['from']);
lazy.functions(Duplex, 'internal/web/streams/for-duplex', ['fromWeb', 'toWeb']);
