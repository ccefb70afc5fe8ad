module.exports = lazy.values(internalBinding('buffer').publicModule, 'internal/buffer/blob', ['Blob', 'File']);
