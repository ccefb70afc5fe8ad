const { toOptions, toPath } = internalBinding('fs');
const { error } = internalBinding('errors');
const { checkFunction, checkUint32 } = internalBinding('validate');
const { asyncIo, callBack, inAllForms, runAsync, runSync, syncIo } = require('internal/fs/forms');

/** @typedef {import('internal/fs/forms').Io} Io */
/** @typedef {import('internal/fs/forms').Steps} Steps */
/** @typedef {{ bufferSize: number, recursive?: boolean, encoding?: string }} DirOptions */

/**
 * Reads a subdirectory. In Node only the top of a recursive listing goes to the pool.
 * @param {string} path
 * @param {DirOptions} options
 */
function readWhole(path, options) {
  const handle = syncIo.opendir(path, options);
  try {
    return syncIo.readEntries(handle, 2 ** 32 - 1);
  } finally {
    syncIo.closedir(handle);
  }
}

class Dir {
  #path;
  #options;
  #handle;
  /** The entries that have been read and not yet asked for, last first. */
  #entries = [];
  #subdirectories = [];
  #isClosed = false;
  /** Settles when the asynchronous calls made so far have; null when there are none. @type {Promise<void> | null} */
  #turn = null;

  /**
   * @param {object} handle
   * @param {string | Buffer} path
   * @param {DirOptions} options
   */
  constructor(handle, path, options) {
    this.#handle = handle;
    this.#path = path;
    this.#options = options;
  }

  get path() {
    if (!(#path in this)) throw require('internal/shared/web-class').invalidThis('Dir');
    return this.#path;
  }

  /** @param {Function} [callback] */
  read(callback) {
    if (callback !== undefined) this.#checkOpen();
    return this.#inTurn(this.#next(asyncIo), callback);
  }

  readSync() {
    return this.#atOnce(this.#next(syncIo));
  }

  /** @param {Function} [callback] */
  close(callback) {
    return this.#inTurn(this.#close(asyncIo), callback);
  }

  closeSync() {
    this.#atOnce(this.#close(syncIo));
  }

  async *entries() {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#isClosed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#isClosed) await this.close();
  }

  #checkOpen() {
    if (this.#isClosed) throw error('ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  /** @param {Steps} steps */
  #atOnce(steps) {
    this.#checkOpen();
    if (this.#turn) {
      const message = 'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
      throw error('ERR_DIR_CONCURRENT_OPERATION', message);
    }
    return runSync(steps);
  }

  /**
   * @param {Steps} steps
   * @param {Function} [callback]
   */
  #inTurn(steps, callback) {
    if (callback !== undefined) checkFunction(callback, 'callback');
    const result = this.#turn ? this.#turn.then(() => runAsync(steps)) : runAsync(steps);
    const endTurn = () => {
      if (this.#turn === turn) this.#turn = null;
    };
    const turn = result.then(endTurn, endTurn);
    this.#turn = turn;
    return callback ? callBack(result, callback) : result.then();
  }

  /**
   * @param {Io} io
   * @returns {Steps}
   */
  *#next(io) {
    this.#checkOpen();
    while (this.#entries.length === 0) {
      if (this.#subdirectories.length > 0) {
        this.#entries = readWhole(this.#subdirectories.shift(), this.#options).reverse();
      } else {
        this.#entries = (yield io.readEntries(this.#handle, this.#options.bufferSize)).reverse();
        if (this.#entries.length === 0) return null;
      }
    }
    const entry = this.#entries.pop();
    if (this.#options.recursive && entry.isDirectory()) {
      this.#subdirectories.push(internalBinding('path').join(`${entry.parentPath}`, `${entry.name}`));
    }
    return entry;
  }

  /**
   * @param {Io} io
   * @returns {Steps}
   */
  *#close(io) {
    this.#checkOpen();
    this.#isClosed = true;
    yield io.closedir(this.#handle);
  }
}

/**
 * @param {Io} io
 * @param {string | Buffer} path
 * @param {DirOptions} options
 */
function* open(io, path, options) {
  return new Dir(yield io.opendir(path, options), path, options);
}

const opendir = inAllForms((io, path, given) => {
  const options = { bufferSize: 32, ...toOptions(given) };
  checkUint32(options.bufferSize, 'options.bufferSize', 1);
  return open(io, toPath(path), options);
});

module.exports = { Dir, opendir: opendir.callback, opendirPromise: opendir.promise, opendirSync: opendir.sync };
