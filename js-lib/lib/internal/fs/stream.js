// What file streams of both directions share: opening, closing, and waiting for a read or write before they close.
//
// They call `fs.open`, `fs.read` and the rest by name each time, because programs replace those.

const { toPath } = internalBinding('fs');
const { invalidArgType } = internalBinding('errors');
const { checkFunction, checkInt32, checkInteger } = internalBinding('validate');
const fs = require('fs');
const STATE = require('internal/fs/stream-state');

/**
 * Sets up where the stream's bytes come from or go to.
 * @param {FileStream} stream @param {unknown} path @param {FileStreamOptions} options @param {string} defaultFlags
 */
function attach(stream, path, options, defaultFlags) {
  const { fd, flags = defaultFlags, mode = 0o666, start, autoClose = true } = options;
  const state = (stream[STATE] = { calls: options.fs || fs, isBusy: false });
  if (fd == null) {
    checkFunction(state.calls.open, 'options.fs.open');
    Object.assign(stream, { fd: null, path: toPath(path), flags, mode });
  } else if (typeof fd === 'number') {
    stream.fd = checkInt32(fd, 'fd', 0);
  } else {
    attachHandle(stream, fd, options);
  }
  if (autoClose) checkFunction(state.calls.close, 'options.fs.close');
  options.autoDestroy = autoClose;
  stream.start = start;
  stream.pos = start === undefined ? start : checkInteger(start, 'start', 0);
}

/** @param {FileStream} stream @param {unknown} handle @param {FileStreamOptions} options */
function attachHandle(stream, handle, options) {
  const { FileHandle, hold } = require('internal/fs/file-handle');
  if (!(handle instanceof FileHandle)) throw invalidArgType('options.fd', ['number', 'FileHandle'], handle);
  if (options.fs) throw require('internal/fs/errors').notImplemented('FileHandle with fs');
  stream.fd = checkInt32(handle.fd, 'fd', 0);
  const release = hold(handle);

  /** @type {(call: Promise<{ bytesRead?: number, bytesWritten?: number } | void>, callback: Counted) => void} */
  const report = (call, callback) =>
    call.then((result) => callback(null, result ? (result.bytesRead ?? result.bytesWritten ?? 0) : 0), (error) => callback(error, 0));
  stream[STATE].calls = {
    open: fs.open,
    read: (_fd, buffer, offset, length, at, callback) => report(handle.read(buffer, offset, length, at), callback),
    write: (_fd, buffer, offset, length, at, callback) => report(handle.write(buffer, offset, length, at), callback),
    writev: (_fd, buffers, at, callback) => report(handle.writev(buffers, at), callback),
    fsync: (_fd, callback) => report(handle.sync(), callback),
    close(_fd, callback) {
      release();
      report(handle.close(), callback);
    },
  };
  handle.on('close', () => stream.close());
}

/**
 * Ends a read or write. Returns whether the stream is still there to want the result.
 * @param {FileStream} stream @param {Error | null} [error]
 */
function endTransfer(stream, error) {
  const state = stream[STATE];
  state.isBusy = false;
  state.afterwards?.(error);
  return !stream.destroyed;
}

/** @param {FileStream} stream @param {Done} opened */
function openFile(stream, opened) {
  stream[STATE].calls.open(stream.path, stream.flags, stream.mode, (error, fd) => {
    if (error) return opened(error);
    stream.fd = fd;
    opened();
    stream.emit('open', fd);
    return stream.emit('ready');
  });
}

/** Old subclasses replace `open`, and report by emitting 'open' or 'error'. @param {FileStream} stream @param {Done} opened */
function openByOverride(stream, opened) {
  const { emit } = stream;
  stream.emit = (event, ...args) => {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      opened(event === 'error' ? /** @type {Error} */ (args[0]) : undefined);
    }
    return event === 'error' || emit.call(stream, event, ...args);
  };
  stream.open();
}

/** @param {FileStream} stream @param {Error | null | undefined} error @param {Done} done */
function closeFile(stream, error, done) {
  const [{ fd }, { calls }] = [stream, stream[STATE]];
  if (typeof fd !== 'number') return done(error);
  /** @type {Done} */
  const close = (flushError) => {
    calls.close(fd, (closeError) => done(closeError || flushError || error));
    stream.fd = null;
  };
  return stream.flush === true ? calls.fsync(fd, close) : close();
}

/**
 * Gives `Class` the members of a file stream.
 * @template {FileStream} T @param {Class<T, [path: unknown, options?: unknown]>} Class @param {string} name
 * @param {(stream: T) => StreamState} getState
 */
function addFileMembers(Class, name, getState) {
  const { prototype } = Class;
  let hasWarned = false;
  function open() {
    if (!hasWarned) process.emitWarning(`${name}.prototype.open() is deprecated`, 'DeprecationWarning', 'DEP0135');
    hasWarned = true;
  }
  prototype.open = open;

  prototype._construct = function (opened) {
    if (typeof this.fd === 'number') opened();
    else if (this.open === open) openFile(this, opened);
    else openByOverride(this, opened);
  };

  // The pool must be done with the descriptor before it is closed, or its number could be given to another file.
  prototype._destroy = function (error, done) {
    if (!this[STATE].isBusy) closeFile(this, error, done);
    else this[STATE].afterwards = (lateError) => closeFile(this, error || lateError, done);
  };

  /** @param {unknown} stream */
  function stateOf(stream) {
    if (!(stream instanceof Class)) throw require('internal/shared/web-class').invalidThis(name);
    return getState(stream);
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
      /** @this {FileStream} */
      get() {
        return this.fd === null;
      },
    },
  });
  return Class;
}

module.exports = { addFileMembers, attach, endTransfer };
