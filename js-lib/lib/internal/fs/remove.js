const { toPath } = internalBinding('fs');
const { checkBoolean, checkInt32, checkObject, checkUint32 } = internalBinding('validate');
const { asyncIo, inAllForms, syncIo } = require('internal/fs/forms');

/** @typedef {import('internal/fs/forms').Io} Io */
/** @typedef {{ recursive: boolean, force: boolean, maxRetries: number, retryDelay: number }} RemoveOptions */

const WORTH_RETRYING = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];
const EVERYTHING = { recursive: true, force: true };

let hasWarned = false;

/** @returns {RemoveOptions} */
function readOptions(given = {}) {
  const options = { recursive: false, force: false, maxRetries: 0, retryDelay: 100, ...checkObject(given, 'options') };
  checkBoolean(options.recursive, 'options.recursive');
  checkInt32(options.retryDelay, 'options.retryDelay', 0);
  checkUint32(options.maxRetries, 'options.maxRetries');
  checkBoolean(options.force, 'options.force');
  return options;
}

/**
 * @param {Io} io
 * @param {number} delay
 */
function pause(io, delay) {
  if (io === syncIo) return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
  return require('timers/promises').setTimeout(delay);
}

/**
 * @param {Io} io
 * @param {string | Buffer} path
 * @param {RemoveOptions} options
 */
function* removeWithRetries(io, path, { maxRetries, retryDelay }) {
  for (let attempt = 1; ; attempt++) {
    try {
      return yield io.rm(path);
    } catch (error) {
      if (attempt > maxRetries || !WORTH_RETRYING.includes(error.code)) throw error;
    }
    yield pause(io, attempt * retryDelay);
  }
}

/**
 * @param {Io} io
 * @param {string | Buffer} path
 * @param {RemoveOptions} options
 */
function* remove(io, path, options) {
  const stats = yield io.lstat(path, { throwIfNoEntry: !options.force });
  if (stats?.isDirectory() && !options.recursive) {
    throw require('internal/fs/errors').isDirectory('rm', `${path}`, 'is a directory');
  }
  yield* removeWithRetries(io, path, options);
}

/**
 * What `rmdir` does when it is given options.
 * @param {Io} io
 * @param {string | Buffer} path
 * @param {RemoveOptions} options
 */
function* removeDirectory(io, path, options) {
  if (options.recursive && !hasWarned) {
    hasWarned = true;
    const message =
      'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. ' +
      'Use fs.rm(path, { recursive: true }) instead';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0147');
  }
  if (options.recursive && (yield io.lstat(path)).isDirectory()) yield* removeWithRetries(io, path, options);
  else yield io.rmdir(path);
}

const rm = inAllForms((io, path, options) => remove(io, toPath(path), readOptions(options)));
const rmdir = inAllForms((io, path, options) => removeDirectory(io, toPath(path), readOptions(options)));

/**
 * @param {string | Buffer} path
 * @param {(path: string, options: object) => unknown} removeTree
 * @param {symbol} disposeKey
 */
function disposable(path, removeTree, disposeKey) {
  // The working directory may have changed by the time of the removal.
  const absolute = internalBinding('path').resolve(`${path}`);
  const removeIt = () => removeTree(absolute, EVERYTHING);
  return { path, remove: removeIt, [disposeKey]: removeIt };
}

/**
 * @param {string} prefix
 * @param {object} [options]
 */
function mkdtempDisposableSync(prefix, options) {
  return disposable(syncIo.mkdtemp(prefix, options), rm.sync, Symbol.dispose);
}

/**
 * @param {string} prefix
 * @param {object} [options]
 */
async function mkdtempDisposable(prefix, options) {
  return disposable(await asyncIo.mkdtemp(prefix, options), rm.promise, Symbol.asyncDispose);
}

module.exports = {
  mkdtempDisposable,
  mkdtempDisposableSync,
  rm: rm.callback,
  rmPromise: rm.promise,
  rmSync: rm.sync,
  rmdir: rmdir.callback,
  rmdirPromise: rmdir.promise,
  rmdirSync: rmdir.sync,
};
