const { invalidArgType } = internalBinding('errors');
const { checkUint32 } = internalBinding('validate');
const binding = internalBinding('zlib');

/** @param {unknown} data @param {number} value The checksum of what came before. */
function crc32(data, value = 0) {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  if (!ArrayBuffer.isView(bytes)) throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  return binding.crc32(bytes, checkUint32(value, 'value') >>> 0);
}

module.exports = { crc32 };
