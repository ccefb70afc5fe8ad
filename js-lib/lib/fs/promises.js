const { promises } = internalBinding('fs');

lazy.functions(promises, 'internal/fs/file-handle', ['open', 'lchmod']);
lazy.functions(promises, 'internal/fs/promised', ['cp', 'glob', 'mkdtempDisposable', 'opendir', 'rm', 'watch']);

module.exports = promises;
