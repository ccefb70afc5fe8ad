// Nearly every script loads this, so it only names what is not native.
const fs = internalBinding('fs').publicModule;

lazy.functions(fs, 'internal/fs/copy', ['cp', 'cpSync']);
lazy.functions(fs, 'internal/fs/dir', ['opendir', 'opendirSync']);
lazy.functions(fs, 'internal/fs/glob', ['glob', 'globSync']);
lazy.functions(fs, 'internal/fs/open-as-blob', ['openAsBlob']);
lazy.functions(fs, 'internal/fs/remove', ['rm', 'rmSync', 'mkdtempDisposableSync']);
lazy.functions(fs, 'internal/fs/read-stream', ['createReadStream']);
lazy.functions(fs, 'internal/fs/write-stream', ['createWriteStream']);
lazy.functions(fs, 'internal/fs/watch', ['watch']);
lazy.functions(fs, 'internal/fs/watch-file', ['watchFile', 'unwatchFile']);
lazy.values(fs, 'internal/fs/dir', ['Dir']);
lazy.values(fs, 'internal/fs/read-stream', ['ReadStream', 'FileReadStream']);
lazy.values(fs, 'internal/fs/write-stream', ['WriteStream', 'FileWriteStream']);
fs.lchmod = fs.lchmodSync = undefined;

module.exports = fs;
