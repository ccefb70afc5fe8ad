const { toPath } = internalBinding('fs');
const { checkBoolean, checkInt32, checkObject, checkUint32 } = internalBinding('validate');
const { asyncIo, codeOf, inAllForms, sleepSync, syncIo } = require('internal/fs/forms');

/** @typedef {{ recursive: boolean, force: boolean, maxRetries: number, retryDelay: number }} RemoveOptions */

const WORTH_RETRYING = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];
const EVERYTHING = { recursive: true, force: true };

let hasWarned = false;

/** @param {unknown} given @returns {RemoveOptions} */
function readOptions(given = {}) {
  const options = { recursive: false, force: false, maxRetries: 0, retryDelay: 100, ...checkObject(given, 'options') };
  checkBoolean(options.recursive, 'options.recursive');
  checkInt32(options.retryDelay, 'options.retryDelay', 0);
  checkUint32(options.maxRetries, 'options.maxRetries');
  checkBoolean(options.force, 'options.force');
  return options;
}

/** @param {FilePath} path */
function isBelowFile(path) {
  try {
    syncIo.lstat(path, { throwIfNoEntry: false });
    return false;
  } catch (error) {
    return codeOf(error) === 'ENOTDIR';
  }
}

/** @param {FileIo} io @param {number} delay */
function pause(io, delay) {
  return io === syncIo ? sleepSync(delay) : require('timers/promises').setTimeout(delay);
}

/** @param {FileIo} io @param {FilePath} path @param {RemoveOptions} options @returns {FileSteps} */
function* removeWithRetries(io, path, { maxRetries, retryDelay }) {
  for (let attempt = 1; ; attempt++) {
    try {
      return yield io.rm(path);
    } catch (error) {
      if (attempt > maxRetries || !WORTH_RETRYING.includes(codeOf(error))) throw error;
    }
    yield pause(io, attempt * retryDelay);
  }
}

/** @param {FileIo} io @param {FilePath} path @param {RemoveOptions} options @returns {FileSteps} */
function* remove(io, path, options) {
  // To Node's sync form, what would lie below a file is missing like anything else.
  if (io === syncIo && options.force && isBelowFile(path)) return;
  /** @type {Stats | undefined} */
  const stats = yield io.lstat(path, { throwIfNoEntry: !options.force });
  if (stats?.isDirectory() && !options.recursive) {
    throw require('internal/fs/errors').isDirectory('rm', `${path}`, 'is a directory');
  }
  yield* removeWithRetries(io, path, options);
}

/**
 * What `rmdir` does when it is given options.
 * @param {FileIo} io @param {FilePath} path @param {RemoveOptions} options @returns {FileSteps}
 */
function* removeDirectory(io, path, options) {
  if (options.recursive && !hasWarned) {
    hasWarned = true;
    const message =
      'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. ' +
      'Use fs.rm(path, { recursive: true }) instead';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0147');
  }
  /** @type {Stats | false} */
  const stats = options.recursive && (yield io.lstat(path));
  if (stats && stats.isDirectory()) yield* removeWithRetries(io, path, options);
  else yield io.rmdir(path);
}

const rm = inAllForms((io, path, options) => remove(io, toPath(path), readOptions(options)));
const rmdir = inAllForms((io, path, options) => removeDirectory(io, toPath(path), readOptions(options)), 'cb');

/** @param {FilePath} path @param {(path: string, options: object) => unknown} removeTree @param {symbol} disposeKey */
function disposable(path, removeTree, disposeKey) {
  // The working directory may have changed by the time of the removal.
  const absolute = internalBinding('path').resolve(`${path}`);
  const removeIt = () => removeTree(absolute, EVERYTHING);
  return { path, remove: removeIt, [disposeKey]: removeIt };
}

/** @param {string} prefix @param {object} [options] */
function mkdtempDisposableSync(prefix, options) {
  return disposable(syncIo.mkdtemp(prefix, options), rm.sync, Symbol.dispose);
}

/** @param {string} prefix @param {object} [options] */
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
