const { operations, toOptions } = internalBinding('fs');
const { abortError, nodeError } = internalBinding('errors');
const { checkBoolean, checkObject } = internalBinding('validate');
const EventEmitter = require('events');

/** @typedef {AsyncIterable<string | ArrayBufferView> | Iterable<string | ArrayBufferView>} Chunks */
/** @typedef {FileOptions & { flag?: unknown, mode?: unknown, flush?: unknown }} WriteOptions */

const io = operations('handle');

/** How the native operations tell a `FileHandle` from a path. */
const IS_HANDLE = Symbol.for('minode.fs.handle');
const HOLD = Symbol('hold');
/** Node's wording, misspelling included. */
const ONLY_BYTES = 'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.';

const CLOSE_THEM =
  'Closing a FileHandle object on garbage collection is deprecated. Please close FileHandle objects explicitly using ' +
  'FileHandle.prototype.close(). In the future, an error will be thrown if a file descriptor is closed during garbage collection.';
let hasAdvised = false;

const forgotten = new FinalizationRegistry((/** @type {number} */ fd) => {
  function warn() {
    process.emitWarning(`Closing file descriptor ${fd} on garbage collection`);
    if (!hasAdvised) process.emitWarning(CLOSE_THEM, 'DeprecationWarning', 'DEP0137');
    hasAdvised = true;
  }
  io.close(fd).then(warn, warn);
});

class FileHandle extends EventEmitter {
  #fd;
  #whyGone = 'file closed';
  /** How many calls and streams are using the descriptor. */
  #holders = 0;
  #hasWebStream = false;
  /** @type {PromiseWithResolvers<void> | undefined} */
  #closing;
  #asyncId = internalBinding('async_context').newTaskId();

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    this.close = this.close.bind(this);
    forgotten.register(this, fd, this);
  }

  getAsyncId() {
    return this.#asyncId;
  }

  get fd() {
    return this.#fd;
  }

  get [IS_HANDLE]() {
    return true;
  }

  /** @param {unknown[]} args */
  read(...args) {
    return this.#use('read', io.read, args);
  }

  /** @param {unknown[]} args */
  readv(...args) {
    return this.#use('readv', io.readv, args);
  }

  /** @param {unknown[]} args */
  write(...args) {
    return this.#use('write', io.write, args);
  }

  /** @param {unknown[]} args */
  writev(...args) {
    return this.#use('writev', io.writev, args);
  }

  /** @param {unknown} [options] */
  readFile(options) {
    return this.#use('readFile', io.readFile, [options]);
  }

  /** @param {unknown} data @param {unknown} [options] */
  writeFile(data, options) {
    return this.#use('writeFile', isIterable(data) ? writeChunks : io.writeFile, [data, options]);
  }

  /** Whether it appends was decided when the file was opened. @param {unknown} data @param {unknown} [options] */
  appendFile(data, options) {
    return FileHandle.prototype.writeFile.call(this, data, options);
  }

  /** @param {unknown} [options] */
  stat(options) {
    return this.#use('fstat', io.fstat, [options]);
  }

  /** @param {unknown} mode */
  chmod(mode) {
    return this.#use('fchmod', io.fchmod, [mode]);
  }

  /** @param {number} uid @param {number} gid */
  chown(uid, gid) {
    return this.#use('fchown', io.fchown, [uid, gid]);
  }

  /** @param {unknown} atime @param {unknown} mtime */
  utimes(atime, mtime) {
    return this.#use('futimes', io.futimes, [atime, mtime]);
  }

  truncate(length = 0) {
    return this.#use('ftruncate', io.ftruncate, [length]);
  }

  sync() {
    return this.#use('fsync', io.fsync, []);
  }

  datasync() {
    return this.#use('fdatasync', io.fdatasync, []);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return new (require('internal/fs/read-stream').ReadStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return new (require('internal/fs/write-stream').WriteStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** @param {{ autoClose?: boolean, type?: unknown }} [options] */
  readableWebStream(options = {}) {
    if (this.#fd === -1) throw nodeError('ERR_INVALID_STATE', 'The FileHandle is closed');
    if (this.#closing) throw nodeError('ERR_INVALID_STATE', 'The FileHandle is closing');
    if (this.#hasWebStream) throw nodeError('ERR_INVALID_STATE', 'The FileHandle is locked');
    const { autoClose = false, type = 'bytes' } = checkObject(options, 'options');
    checkBoolean(autoClose, 'options.autoClose');
    if (type !== 'bytes') process.emitWarning(ONLY_BYTES, 'ExperimentalWarning');
    this.#hasWebStream = true;
    return require('internal/fs/web-stream').streamOfFile(this, autoClose);
  }

  /** Closes the descriptor once everything that is using it has finished. */
  close() {
    if (this.#fd === -1) return Promise.resolve();
    if (!this.#closing) {
      this.#closing = Promise.withResolvers();
      this.#closeIfUnused();
      this.emit('close');
    }
    return this.#closing.promise;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  [Symbol.for('minode.transfer')]() {
    if (this.#holders > 0 || this.#closing || this.#hasWebStream) {
      throw new DOMException('Cannot transfer FileHandle while in use', 'DataCloneError');
    }
    const detach = () => {
      forgotten.unregister(this);
      this.#fd = -1;
      this.#whyGone = 'The FileHandle has been transferred';
    };
    return ['internal/fs/file-handle', this.#fd, detach];
  }

  [HOLD]() {
    this.#holders++;
    return () => {
      this.#holders--;
      this.#closeIfUnused();
    };
  }

  #closeIfUnused() {
    if (!this.#closing || this.#holders > 0 || this.#fd === -1) return;
    forgotten.unregister(this);
    io.close(this.#fd).then(this.#closing.resolve, this.#closing.reject);
    this.#fd = -1;
  }

  /**
   * @template Result @param {string} syscall @param {(fd: number, ...args: never[]) => Promise<Result>} operation
   * @param {unknown[]} args @returns {Promise<Result>}
   */
  async #use(syscall, operation, args) {
    if (this.#fd === -1) throw Object.assign(new Error(this.#whyGone), { code: 'EBADF', syscall });
    const release = this[HOLD]();
    try {
      return await Reflect.apply(operation, undefined, [this.#fd, ...args]);
    } finally {
      release();
    }
  }
}

/** @param {unknown} data @returns {data is Chunks} */
function isIterable(data) {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return false;
  return typeof (Reflect.get(data, Symbol.asyncIterator) ?? Reflect.get(data, Symbol.iterator)) === 'function';
}

/** @param {AbortSignal} [signal] */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal.reason);
}

/** @param {number} fd @param {Chunks} chunks @param {unknown} options */
async function writeChunks(fd, chunks, options) {
  /** @type {WriteOptions} */
  const { encoding, flush, signal } = toOptions(options);
  checkBoolean(flush ?? false, 'options.flush');
  throwIfAborted(signal);
  for await (const chunk of chunks) {
    throwIfAborted(signal);
    await io.writeFile(fd, ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk, encoding || 'utf8'), { signal });
  }
  if (flush) await io.fsync(fd);
}

/** @param {unknown[]} args */
async function open(...args) {
  return new FileHandle(await io.open(...args));
}

/**
 * `writeFile` for the cases that are not native: to a `FileHandle`, or from an iterable.
 * @param {unknown} file @param {unknown} data @param {unknown} options @param {string} [defaultFlag]
 */
async function writeFile(file, data, options, defaultFlag = 'w') {
  if (file instanceof FileHandle) return file.writeFile(data, options);
  /** @type {WriteOptions} */
  const { flag, mode, signal } = toOptions(options);
  // The native operation has the error for such data.
  if (!isIterable(data)) return io.writeFile(file, data, options);
  throwIfAborted(signal);
  const fd = await io.open(file, flag || defaultFlag, mode);
  try {
    await writeChunks(fd, data, options);
  } finally {
    await io.close(fd);
  }
}

module.exports = {
  FileHandle,
  /** Keeps the descriptor open until the function that it returns is called. @param {FileHandle} handle */
  hold: (handle) => handle[HOLD](),
  open,
  writeFile,
  /** Makes the receiving end of a transfer. @type {(fd: number) => FileHandle} */
  revive: (fd) => new FileHandle(fd),
  /** @type {(file: unknown, data: unknown, options: unknown) => Promise<void>} */
  appendFile: (file, data, options) => writeFile(file, data, options, 'a'),
  /** @type {(handle: FileHandle, options: unknown) => Promise<unknown>} */
  readFile: (handle, options) => handle.readFile(options),
  /** Linux has no modes on links. */
  lchmod: () => Promise.reject(require('internal/fs/errors').notImplemented('lchmod()')),
};
