const { toOptions, toPath } = internalBinding('fs');
const { missingArgs, nodeError } = internalBinding('errors');
const { checkFunction, checkUint32 } = internalBinding('validate');
const { asyncIo, callBack, inAllForms, runAsync, runSync, syncIo } = require('internal/fs/forms');

/** @typedef {FileOptions & { bufferSize: number, recursive?: boolean }} DirOptions */

/**
 * Reads a subdirectory. In Node only the top of a recursive listing goes to the pool.
 * @param {string} path @param {DirOptions} options
 */
function readWhole(path, options) {
  const handle = syncIo.opendir(path, options);
  try {
    return syncIo.readEntries(handle, 2 ** 32 - 1);
  } finally {
    syncIo.closedir(handle);
  }
}

/** @param {unknown} given @returns {DirOptions} */
function readOptions(given) {
  const options = { bufferSize: 32, ...toOptions(given) };
  checkUint32(options.bufferSize, 'options.bufferSize', 1);
  return options;
}

const forgotten = new FinalizationRegistry(() => process.emitWarning('Closing directory handle on garbage collection'));

class Dir {
  #path;
  #options;
  #handle;
  /** The entries that have been read and not yet asked for, last first. @type {Dirent[]} */
  #entries = [];
  /** @type {string[]} */
  #subdirectories = [];
  #isClosed = false;
  /** Settles when the asynchronous calls made so far have; null when there are none. @type {Promise<void> | null} */
  #turn = null;

  /** @param {object} handle @param {FilePath} path @param {unknown} options */
  constructor(handle, path, options) {
    if (handle == null) throw missingArgs('handle');
    this.#handle = handle;
    this.#path = path;
    this.#options = readOptions(options);
    forgotten.register(this, undefined, this);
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
    if (this.#isClosed) throw nodeError('ERR_DIR_CLOSED');
  }

  /** @template Result @param {FileSteps<Result>} steps */
  #atOnce(steps) {
    this.#checkOpen();
    if (this.#turn) {
      throw nodeError('ERR_DIR_CONCURRENT_OPERATION');
    }
    return runSync(steps);
  }

  /** @template Result @param {FileSteps<Result>} steps @param {Function} [callback] */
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

  /** @param {FileIo} io @returns {FileSteps<Dirent | null>} */
  *#next(io) {
    this.#checkOpen();
    let entry;
    while (!(entry = this.#entries.pop())) {
      const subdirectory = this.#subdirectories.shift();
      /** @type {Dirent[]} */
      const batch = subdirectory
        ? readWhole(subdirectory, this.#options)
        : yield io.readEntries(this.#handle, this.#options.bufferSize);
      if (!subdirectory && batch.length === 0) return null;
      this.#entries = batch.reverse();
    }
    if (this.#options.recursive && entry.isDirectory()) {
      this.#subdirectories.push(internalBinding('path').join(`${entry.parentPath}`, `${entry.name}`));
    }
    return entry;
  }

  /** @param {FileIo} io @returns {FileSteps} */
  *#close(io) {
    this.#checkOpen();
    this.#isClosed = true;
    forgotten.unregister(this);
    yield io.closedir(this.#handle);
  }
}

/** @param {FileIo} io @param {FilePath} path @param {DirOptions} options @returns {FileSteps<Dir>} */
function* open(io, path, options) {
  return new Dir(yield io.opendir(path, options), path, options);
}

const opendir = inAllForms((io, path, options) => open(io, toPath(path), readOptions(options)));

module.exports = { Dir, opendir: opendir.callback, opendirPromise: opendir.promise, opendirSync: opendir.sync };
