// The part of `v8` that is not about V8 itself: its format for storing values.

const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');

/** @param {unknown} value @returns {Buffer} */
function serialize(value) {
  return binding.serialize(value);
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  if (!ArrayBuffer.isView(buffer)) throw nodeError('ERR_INVALID_ARG_TYPE', 'buffer must be a TypedArray or a DataView');
  return binding.deserialize(buffer);
}

module.exports = { deserialize, serialize };
