const binding = internalBinding('stream');
const Stream = require('internal/stream/legacy');

module.exports = Object.assign(Stream, {
  Stream,
  Readable: require('internal/stream/readable'),
  Writable: require('internal/stream/writable'),
  Duplex: require('internal/stream/duplex'),
  getDefaultHighWaterMark: binding.getDefaultHighWaterMark,
  setDefaultHighWaterMark: binding.setDefaultHighWaterMark,
  // Packages built on copies of Node's streams call these.
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (/** @type {unknown} */ value) => internalBinding('types').isUint8Array(value),
  _uint8ArrayToBuffer: (/** @type {Uint8Array} */ view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength),
});

lazy.functions(Stream, 'internal/stream/status', [
  'isDestroyed',
  'isDisturbed',
  'isErrored',
  'isReadable',
  'isWritable',
]);
lazy.functions(Stream, 'internal/stream/compose', ['compose']);
lazy.functions(Stream, 'internal/stream/destroy', ['destroy']);
lazy.functions(Stream, 'internal/stream/duplex-pair', ['duplexPair']);
lazy.values(Stream, 'internal/stream/pipeline', ['pipeline']);
lazy.values(Stream, 'internal/stream/members', ['Transform', 'PassThrough', 'addAbortSignal', 'finished', 'promises']);
