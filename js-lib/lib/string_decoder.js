const { decoderPrototype, initializeDecoder } = internalBinding('buffer');

/** @param {string} [encoding] */
function StringDecoder(encoding) {
  initializeDecoder(this, encoding);
}

Object.defineProperty(decoderPrototype, 'constructor', { value: StringDecoder, writable: true, configurable: true });
StringDecoder.prototype = decoderPrototype;

/** @type {any} */
exports.StringDecoder = StringDecoder;
