const { decoderPrototype, initializeDecoder } = internalBinding('buffer');

/** @this {StringDecoder} @param {string} [encoding] */
function StringDecoder(encoding) {
  initializeDecoder(this, encoding);
}

Object.defineProperty(decoderPrototype, 'constructor', { value: StringDecoder, writable: true, configurable: true });
StringDecoder.prototype = decoderPrototype;

module.exports = { StringDecoder: require('internal/shared/inherit')(StringDecoder) };
