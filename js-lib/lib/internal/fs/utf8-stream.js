// `fs.Utf8Stream`, a writer for logs: it gathers small writes, and can put out all that it holds at once.

const { publicModule: fs } = internalBinding('fs');
const { invalidArgType, nodeError, nodeErrorAs } = internalBinding('errors');
const { clearInterval, setInterval, setTimeout } = internalBinding('timers');
const { checkBoolean, checkFunction, checkObject, checkOneOf, checkString, checkUint32 } = internalBinding('validate');
const { dirname } = internalBinding('path');
const EventEmitter = require('events');
const { sleepSync } = require('internal/fs/forms');
const { Backlog } = require('internal/fs/utf8-backlog');

/** @typedef {Pick<FsModule, (typeof CALLS)[number]>} Calls */
/** @typedef {(error: NodeError, tried: number, untried: number) => unknown} Retry */
/** @typedef {Partial<Record<string, unknown>> & { fs?: Partial<Calls>, retryEAGAIN?: Retry }} Utf8Options */

const CALLS = /** @type {const} */ ([
  'write',
  'writeSync',
  'fsync',
  'fsyncSync',
  'close',
  'open',
  'openSync',
  'mkdir',
  'mkdirSync',
]);
const USUAL_WRITE = 16 * 1024;
/** `write` returns false once this much is waiting. */
const HIGH_WATER_MARK = USUAL_WRITE + 3;
const RETRY_DELAY = 100;

/** @param {Utf8Options} options */
function readOptions(options) {
  checkObject(options, 'options');
  const count = (/** @type {string} */ name) => checkUint32(options[name] || 0, `options.${name}`);
  const flag = (/** @type {string} */ name) => checkBoolean(options[name] || false, `options.${name}`);
  const { append = true, contentMode = 'utf8', mode, fs: replaced = {}, retryEAGAIN = () => true } = options;
  /** @type {Calls} */
  const calls = { ...pick(fs), ...checkObject(replaced, 'options.fs') };
  for (const name of CALLS) checkFunction(calls[name], `options.fs.${name}`);
  const settings = {
    calls,
    minLength: count('minLength'),
    maxLength: count('maxLength'),
    maxWrite: count('maxWrite') || USUAL_WRITE,
    periodicFlush: count('periodicFlush'),
    sync: flag('sync'),
    fsync: flag('fsync'),
    mkdir: flag('mkdir'),
    append: checkBoolean(append || false, 'options.append'),
    retry: checkFunction(retryEAGAIN, 'options.retryEAGAIN'),
    contentMode: checkOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']),
    mode,
  };
  if (settings.minLength < settings.maxWrite) return settings;
  const problem = `should be smaller than maxWrite (${settings.maxWrite}). Received ${settings.minLength}`;
  throw nodeErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', `The argument 'minLength' ${problem}`);
}

/** @param {FsModule} module */
function pick(module) {
  return /** @type {Calls} */ (Object.fromEntries(CALLS.map((name) => [name, module[name]])));
}

class Utf8Stream extends EventEmitter {
  #settings;
  #backlog;
  #fd = -1;
  /** @type {string | undefined} */
  #file;
  /** The file that the next `open` is for. */
  #nextFile = '';
  /** What is under way. Nothing else starts until it is over. @type {'open' | 'write' | 'close' | undefined} */
  #activity;
  /** What is to be done when that is over and nothing more has to be written first. */
  #wanted = { reopen: false, end: false, destroy: false };
  /** The callbacks of `flush`. @type {Function[]} */
  #flushes = [];
  /** Whether the first batch is being written in the background. */
  #isOnPool = false;
  #isDrainQueued = false;
  /** @type {TimerHandle | undefined} */
  #timer;

  /** @param {Utf8Options} [options] */
  constructor(options = {}) {
    super();
    this.#settings = readOptions(options);
    this.#backlog = new Backlog(this.#settings.maxWrite);
    const target = options.fd ?? options.dest;
    if (typeof target === 'number') {
      this.#fd = target;
      process.nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') {
      this.#open(target);
    } else {
      throw invalidArgType('fd', ['number', 'string'], target);
    }
    if (this.periodicFlush) this.#timer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  /** Returns false once much is waiting. @param {string | ArrayBufferView} data */
  write(data) {
    this.#checkAlive();
    if (this.contentMode === 'utf8') checkString(data, 'data');
    else if (!ArrayBuffer.isView(data)) throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView'], data);
    if (this.maxLength && this.#backlog.length + Buffer.byteLength(data) > this.maxLength) {
      this.emit('drop', data);
    } else {
      this.#backlog.add(data);
      if (!this.#activity && this.#backlog.length >= this.minLength) this.#advance();
    }
    return this.#backlog.length < Math.max(this.minLength, HIGH_WATER_MARK);
  }

  /** Writes what is waiting, however little, and has it put on the disk. @param {Function} callback */
  flush(callback = () => {}) {
    checkFunction(callback, 'cb');
    if (this.#wanted.destroy) return void callback(invalidState('Utf8Stream is destroyed'));
    if (!this.#activity && this.minLength === 0 && this.#backlog.length === 0) return void callback();
    this.#flushes.push(callback);
    if (!this.#activity) this.#advance(true);
  }

  flushSync() {
    this.#checkAlive();
    if (this.#fd < 0) throw invalidState('Invalid file descriptor');
    // What a write that is under way has taken must not go out twice.
    const [backlog, index] = [this.#backlog, this.#isOnPool ? 1 : 0];
    while (backlog.lengthOf(index) > 0) {
      try {
        backlog.consume(index, this.#settings.calls.writeSync(this.#fd, ...backlog.seal(index)));
      } catch (error) {
        if (!this.#mayRetry(/** @type {NodeError} */ (error), index)) throw error;
        sleepSync(RETRY_DELAY);
      }
    }
    try {
      this.#settings.calls.fsyncSync(this.#fd);
    } catch {
      // A pipe or a terminal cannot be flushed.
    }
  }

  /** Opens the file again, or another in its place, as log rotation needs. @param {string} [file] */
  reopen(file) {
    this.#checkAlive();
    if (this.#wanted.end) return;
    if (this.#file === undefined && this.#activity !== 'open') {
      throw nodeError('ERR_OPERATION_FAILED', 'Unable to reopen a file descriptor, you must pass a file to SonicBoom');
    }
    this.#nextFile = file || this.#nextFile;
    if (this.#activity !== 'open') this.#file = this.#nextFile;
    this.#wanted.reopen = true;
    if (!this.#activity) this.#advance();
  }

  end() {
    this.#checkAlive();
    this.#wanted.end = true;
    if (!this.#activity) this.#advance();
  }

  /** Closes the file without writing what is waiting. */
  destroy() {
    this.#wanted.destroy = true;
    clearInterval(this.#timer);
    if (!this.#activity) this.#advance();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  get mode() {
    return this.#settings.mode;
  }

  get file() {
    return this.#file;
  }

  get fd() {
    return this.#fd;
  }

  get minLength() {
    return this.#settings.minLength;
  }

  get maxLength() {
    return this.#settings.maxLength;
  }

  get writing() {
    return this.#activity === 'open' || this.#activity === 'write';
  }

  get sync() {
    return this.#settings.sync;
  }

  get fsync() {
    return this.#settings.fsync;
  }

  get append() {
    return this.#settings.append;
  }

  get periodicFlush() {
    return this.#settings.periodicFlush;
  }

  get contentMode() {
    return this.#settings.contentMode;
  }

  get mkdir() {
    return this.#settings.mkdir;
  }

  #checkAlive() {
    if (this.#wanted.destroy) throw invalidState('Utf8Stream is destroyed');
  }

  /** Starts whatever comes next. With `owesDrain`, `drain` is emitted if that is nothing. */
  #advance(owesDrain = false) {
    const wanted = this.#wanted;
    // A loop, since in the sync form each write is over when it returns.
    while (!this.#activity) {
      const waiting = this.#backlog.length;
      const wantsAll = wanted.end || this.#flushes.length > 0;
      if (wanted.destroy) return this.#close();
      if (wanted.reopen) return this.#open(this.#nextFile);
      if (this.#fd < 0) return undefined;
      if (waiting === 0 || (waiting < this.minLength && !wantsAll)) break;
      if (!this.#write()) return undefined;
      owesDrain = true;
    }
    if (this.#activity) return undefined;
    if (this.#flushes.length > 0) this.#finishFlushes();
    if (wanted.end) return this.destroy();
    return owesDrain ? this.#announceDrain() : undefined;
  }

  #announceDrain() {
    if (!this.sync) return void this.emit('drain');
    if (this.#isDrainQueued) return;
    this.#isDrainQueued = true;
    process.nextTick(() => {
      this.#isDrainQueued = false;
      if (!this.#wanted.destroy) this.emit('drain');
    });
  }

  #finishFlushes() {
    const callbacks = this.#flushes.splice(0);
    /** The stream may have been closed meanwhile. @param {NodeError | null} error */
    const report = (error) => callbacks.forEach((callback) => callback(error?.code === 'EBADF' ? null : error));
    if (this.fsync) process.nextTick(report, null);
    else this.#settings.calls.fsync(this.#fd, report);
  }

  /** @param {string} file */
  #open(file) {
    const { calls, mode } = this.#settings;
    const [flags, previous] = [this.append ? 'a' : 'w', this.#fd];
    this.#nextFile = file;
    this.#wanted.reopen = false;
    /** @param {number} fd */
    const adopt = (fd) => {
      this.#fd = fd;
      this.#file = file;
      this.#activity = undefined;
    };
    const announce = () => {
      this.emit('ready');
      if (previous >= 0) calls.close(previous, (/** @type {Error} */ error) => error && this.emit('error', error));
    };
    if (this.sync) {
      if (this.mkdir) calls.mkdirSync(dirname(file), { recursive: true });
      adopt(calls.openSync(file, flags, mode));
      process.nextTick(announce);
      this.#advance(previous >= 0);
      return;
    }
    /** @type {Counted} */
    const opened = (error, fd) => {
      if (error) return this.#fail(error);
      adopt(fd);
      announce();
      return this.#advance(previous >= 0);
    };
    this.#activity = 'open';
    /** @param {NodeError | null} [error] */
    const open = (error) => (error ? opened(error, -1) : calls.open(file, flags, mode, opened));
    if (this.mkdir) calls.mkdir(dirname(file), { recursive: true }, open);
    else open();
  }

  /** Writes the first batch. Returns whether that is over already, and the next may follow. */
  #write() {
    const { calls } = this.#settings;
    this.#activity = 'write';
    if (!this.sync) {
      /** @type {Counted} */
      const written = (error, count) => this.#afterWrite(error, count) && this.#advance(true);
      this.#isOnPool = true;
      calls.write(this.#fd, ...this.#backlog.seal(0), written);
      return false;
    }
    let count;
    try {
      count = calls.writeSync(this.#fd, ...this.#backlog.seal(0));
    } catch (error) {
      return this.#afterWrite(/** @type {NodeError} */ (error), 0);
    }
    return this.#afterWrite(null, count);
  }

  /** Returns whether the next write may follow at once. @param {NodeError | null} error @param {number} count */
  #afterWrite(error, count) {
    this.#isOnPool = false;
    if (error && !this.#mayRetry(error, 0)) {
      this.#fail(error);
      return false;
    }
    if (error && !this.sync) {
      setTimeout(() => this.#afterPause(), RETRY_DELAY);
      return false;
    }
    if (error) sleepSync(RETRY_DELAY);
    this.#backlog.consume(0, error ? 0 : count);
    if (!error) this.emit('write', count);
    if (!error && this.fsync) this.#settings.calls.fsyncSync(this.#fd);
    this.#activity = undefined;
    return true;
  }

  #afterPause() {
    this.#activity = undefined;
    this.#advance();
  }

  /** @param {NodeError} error @param {number} index Which batch failed. */
  #mayRetry(error, index) {
    const tried = this.#backlog.lengthOf(index);
    const isBusy = error.code === 'EAGAIN' || error.code === 'EBUSY';
    return isBusy && this.#settings.retry(error, tried, this.#backlog.length - tried);
  }

  /** What could not be written stays, for the next `write` or `end` to try again. @param {Error} error */
  #fail(error) {
    this.#activity = undefined;
    this.#flushes.splice(0).forEach((callback) => callback(error));
    if (this.#wanted.destroy) this.#close();
    this.emit('error', error);
  }

  #close() {
    const [{ calls }, fd] = [this.#settings, this.#fd];
    this.#activity = 'close';
    this.#flushes.splice(0).forEach((callback) => callback(invalidState('Utf8Stream is destroyed')));
    /** @type {Done} */
    const closed = (error) => {
      if (error) return void this.emit('error', error);
      if (this.#wanted.end && this.#backlog.length === 0) this.emit('finish');
      this.emit('close');
    };
    if (fd < 0) process.nextTick(closed);
    // Standard output and standard error stay open.
    else calls.fsync(fd, () => (fd === 1 || fd === 2 ? closed() : calls.close(fd, closed)));
  }
}

/** @param {string} problem */
const invalidState = (problem) => nodeError('ERR_INVALID_STATE', problem);

module.exports = { Utf8Stream };
