const { ReadableStream, checkReadable, streamOf } = require('internal/web/streams/readable');

/** @param {unknown} stream @param {boolean} [cloneForBranch2] */
function ReadableStreamTee(stream, cloneForBranch2 = false) {
  const outlet = checkReadable(stream, 'stream');
  internalBinding('validate').checkBoolean(cloneForBranch2, 'cloneForBranch2');
  return require('internal/web/streams/tee').tee(outlet, cloneForBranch2).map(streamOf);
}

module.exports = { ReadableStream, ReadableStreamTee };

/** @type {[file: string, names: string[]][]} */
const CLASSES = [
  ['readable', ['ReadableStreamDefaultReader']],
  ['byob', ['ReadableStreamBYOBReader', 'ReadableStreamBYOBRequest', 'ReadableByteStreamController']],
  ['readable', ['ReadableStreamDefaultController']],
  ['transform', ['TransformStream', 'TransformStreamDefaultController']],
  ['writable', ['WritableStream', 'WritableStreamDefaultWriter', 'WritableStreamDefaultController']],
  ['strategies', ['ByteLengthQueuingStrategy', 'CountQueuingStrategy']],
  ['text', ['TextEncoderStream', 'TextDecoderStream']],
  ['compression', ['CompressionStream', 'DecompressionStream']],
];
for (const [file, names] of CLASSES) lazy.values(module.exports, `internal/web/streams/${file}`, names);
