// `fs.openAsBlob`: a Blob whose bytes stay in the file until they are read.
const { toPath } = internalBinding('fs');
const { checkObject, checkString } = internalBinding('validate');
const { blobOf } = require('internal/buffer/blob');

const CHUNK_SIZE = 65536;

/** @typedef {{ size: number, mtimeMs: number }} Version */

/** A range of a file, which can be read only while the file is as it was. */
class FileRange {
  /** @param {string | Buffer} path @param {Version} version @param {number} start @param {number} length */
  constructor(path, version, start, length) {
    this.path = path;
    this.version = version;
    this.start = start;
    this.length = length;
  }

  /** @param {number} start @param {number} end */
  subarray(start, end) {
    return new FileRange(this.path, this.version, this.start + start, end - start);
  }

  async *chunks() {
    const unreadable = () => new DOMException('The blob could not be read', 'NotReadableError');
    const handle = await require('internal/fs/file-handle')
      .open(this.path, 'r')
      .catch(() => Promise.reject(unreadable()));
    try {
      for (let done = 0; ;) {
        const { size, mtimeMs } = require('fs').fstatSync(handle.fd);
        if (size !== this.version.size || mtimeMs !== this.version.mtimeMs) throw unreadable();
        if (done === this.length) return;
        const chunk = new Uint8Array(Math.min(CHUNK_SIZE, this.length - done));
        const { bytesRead } = await handle
          .read(chunk, 0, chunk.length, this.start + done)
          .catch(() => ({ bytesRead: 0 }));
        if (bytesRead === 0) throw unreadable();
        done += bytesRead;
        yield chunk.subarray(0, bytesRead);
      }
    } finally {
      await handle.close();
    }
  }
}

/** @param {string | Buffer | URL} given @param {{ type?: string }} [options] */
function openAsBlob(given, options = {}) {
  const type = checkString(checkObject(options, 'options').type || '', 'options.type');
  const path = toPath(given);
  const version = require('fs').statSync(path);
  return Promise.resolve(blobOf([new FileRange(path, version, 0, version.size)], type));
}

module.exports = { openAsBlob };
