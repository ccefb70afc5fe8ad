module.exports = internalBinding('buffer').publicModule;

lazy.values(module.exports, 'internal/buffer/blob', ['Blob', 'File']);
lazy.functions(module.exports, 'internal/url/object_urls', ['resolveObjectURL']);
