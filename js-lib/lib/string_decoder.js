exports.StringDecoder = internalBinding('buffer').StringDecoder;
