// What file streams of both directions share: opening, closing, and waiting for a read or write before they close.
//
// They call `fs.open`, `fs.read` and the rest by name each time, because programs replace those.

const { toPath } = internalBinding('fs');
const { invalidArgType } = internalBinding('errors');
const { checkFunction, checkInt32, checkInteger } = internalBinding('validate');
const fs = require('fs');

/** @typedef {Record<string | symbol, any>} FileStream */

/** The object whose `open`, `read`, `write` and `close` a stream uses. */
const CALLS = Symbol('calls');
/** Whether a read or write is under way. */
const BUSY = Symbol('busy');
/** What is left of `_destroy`, while it waits for that read or write. */
const AFTERWARDS = Symbol('afterwards');

/**
 * Sets up where the stream's bytes come from or go to.
 * @param {FileStream} stream
 * @param {unknown} path
 * @param {Record<string, any>} options
 * @param {string} defaultFlags
 */
function attach(stream, path, options, defaultFlags) {
  const { fd, flags = defaultFlags, mode = 0o666, start, autoClose = true } = options;
  stream[CALLS] = options.fs || fs;
  stream[BUSY] = false;
  if (fd == null) {
    checkFunction(stream[CALLS].open, 'options.fs.open');
    Object.assign(stream, { fd: null, path: toPath(path), flags, mode });
  } else if (typeof fd === 'number') {
    stream.fd = checkInt32(fd, 'fd', 0);
  } else {
    attachHandle(stream, fd, options);
  }
  if (autoClose) checkFunction(stream[CALLS].close, 'options.fs.close');
  options.autoDestroy = autoClose;
  stream.start = start;
  stream.pos = start === undefined ? start : checkInteger(start, 'start', 0);
}

/**
 * @param {FileStream} stream
 * @param {any} handle
 * @param {Record<string, any>} options
 */
function attachHandle(stream, handle, options) {
  const { FileHandle, HOLD } = require('internal/fs/file-handle');
  if (!(handle instanceof FileHandle)) throw invalidArgType('options.fd', ['number', 'FileHandle'], handle);
  if (options.fs) throw require('internal/fs/errors').notImplemented('FileHandle with fs');
  const release = handle[HOLD]();

  /** @type {(method: string, countName?: string) => Function} */
  const forward =
    (method, countName) =>
    (/** @type {number} */ _fd, /** @type {any[]} */ ...args) => {
      const callback = args.pop();
      if (method === 'close') release();
      handle[method](...args).then(
        (/** @type {any} */ result) => callback(null, result?.[countName], args[0]),
        callback,
      );
    };
  stream[CALLS] = {
    read: forward('read', 'bytesRead'),
    write: forward('write', 'bytesWritten'),
    writev: forward('writev', 'bytesWritten'),
    fsync: forward('sync'),
    close: forward('close'),
  };
  stream.fd = handle.fd;
  handle.on('close', () => stream.close());
}

/**
 * Ends a read or write. Returns whether the stream is still there to want the result.
 * @param {FileStream} stream
 * @param {Error | null} [error]
 */
function endTransfer(stream, error) {
  stream[BUSY] = false;
  stream[AFTERWARDS]?.(error);
  return !stream.destroyed;
}

/**
 * @param {FileStream} stream
 * @param {(error?: unknown) => void} opened
 */
function openFile(stream, opened) {
  stream[CALLS].open(stream.path, stream.flags, stream.mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
    if (error) return opened(error);
    stream.fd = fd;
    opened();
    stream.emit('open', fd);
    return stream.emit('ready');
  });
}

/**
 * Old subclasses replace `open`, and report by emitting 'open' or 'error'.
 * @param {FileStream} stream
 * @param {(error?: unknown) => void} opened
 */
function openByOverride(stream, opened) {
  const { emit } = stream;
  stream.emit = (/** @type {string} */ event, /** @type {unknown[]} */ ...args) => {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      opened(event === 'error' ? args[0] : undefined);
    }
    return event === 'error' || emit.call(stream, event, ...args);
  };
  stream.open();
}

/**
 * @param {FileStream} stream
 * @param {Error | null} error
 * @param {(error: Error | null) => void} done
 */
function closeFile(stream, error, done) {
  const { fd, [CALLS]: calls } = stream;
  if (typeof fd !== 'number') return done(error);
  /** @param {Error} [flushError] */
  const close = (flushError) => {
    calls.close(fd, (/** @type {Error} */ closeError) => done(closeError || flushError || error));
    stream.fd = null;
  };
  return stream.flush === true ? calls.fsync(fd, close) : close();
}

/**
 * Makes `Class` a file stream that extends `Base`.
 * @param {Function} Class
 * @param {Function} Base
 * @param {string} stateKey
 */
function extend(Class, Base, stateKey) {
  const { name, prototype } = Class;
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(prototype, Base.prototype);

  let hasWarned = false;
  function open() {
    if (!hasWarned) process.emitWarning(`${name}.prototype.open() is deprecated`, 'DeprecationWarning', 'DEP0135');
    hasWarned = true;
  }
  prototype.open = open;

  /** @param {(error?: unknown) => void} opened */
  prototype._construct = function (opened) {
    if (typeof this.fd === 'number') opened();
    else if (this.open === open) openFile(this, opened);
    else openByOverride(this, opened);
  };

  /**
   * The pool must be done with the descriptor before it is closed, or its number could be given to another file.
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  prototype._destroy = function (error, done) {
    if (!this[BUSY]) closeFile(this, error, done);
    else this[AFTERWARDS] = (/** @type {Error} */ lateError) => closeFile(this, error || lateError, done);
  };

  /** @param {FileStream} stream */
  function stateOf(stream) {
    if (!(stream instanceof Class)) throw require('internal/shared/web-class').invalidThis(name);
    return stream[stateKey];
  }
  Object.defineProperties(prototype, {
    autoClose: {
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
  });
}

module.exports = { BUSY, CALLS, attach, endTransfer, extend };
