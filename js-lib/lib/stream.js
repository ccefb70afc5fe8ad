const binding = internalBinding('stream');
const Stream = require('internal/stream/legacy');

Stream.Stream = Stream;
Stream.Readable = require('internal/stream/readable');
Stream.Writable = require('internal/stream/writable');
Stream.Duplex = require('internal/stream/duplex');
Stream.getDefaultHighWaterMark = binding.getDefaultHighWaterMark;
Stream.setDefaultHighWaterMark = binding.setDefaultHighWaterMark;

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
lazy.values(Stream, 'internal/stream/members', [
  'Transform',
  'PassThrough',
  'addAbortSignal',
  'finished',
  'pipeline',
  'promises',
]);

// Packages built on copies of Node's streams call these.
Stream._isArrayBufferView = ArrayBuffer.isView;
Stream._isUint8Array = (/** @type {unknown} */ value) => internalBinding('types').isUint8Array(value);
Stream._uint8ArrayToBuffer = (/** @type {Uint8Array} */ view) => {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
};

module.exports = Stream;
