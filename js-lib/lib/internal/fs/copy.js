const { toPath } = internalBinding('fs');
const { received, typeError } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInteger, checkObject } = internalBinding('validate');
const { dirname, isAbsolute, join, relative, resolve } = internalBinding('path');
const { isDirectory, refusal } = require('internal/fs/errors');
const { inAllForms, syncIo } = require('internal/fs/forms');

/** @typedef {import('internal/fs/forms').Io} Io */
/** @typedef {import('internal/fs/forms').Steps} Steps */
/** @typedef {Record<string, any>} Stats */

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/** The summary and the errno name that go with each `ERR_FS_CP_` code. */
const REFUSALS = {
  EINVAL: ['Invalid src or dest', 'EINVAL'],
  EEXIST: ['Target already exists', 'EEXIST'],
  DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL'],
};

const MAY_BE_MISSING = { throwIfNoEntry: false };
const ENTRIES_A_TRIP = 32;

/**
 * @param {keyof REFUSALS} kind
 * @param {string} path
 * @param {string} message
 */
function refuse(kind, path, message) {
  const [summary, code] = REFUSALS[kind];
  return refusal(`ERR_FS_CP_${kind}`, summary, { message, path, syscall: 'cp', code });
}

/**
 * @param {string} source
 * @param {string} dest
 * @param {string} [path]
 */
function intoItself(source, dest, path = dest) {
  return refuse('EINVAL', path, `cannot copy ${source} to a subdirectory of self ${dest}`);
}

/** @param {any} given */
function readOptions(given = {}) {
  const options = { ...SWITCHES, ...checkObject(given, 'options') };
  for (const name of Object.keys(SWITCHES)) checkBoolean(options[name], `options.${name}`);
  checkInteger(options.mode ?? 0, 'mode', 0, 7);
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw typeError('ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  if (options.filter !== undefined) checkFunction(options.filter, 'options.filter');
  return options;
}

/**
 * Whether `inner` is `outer` or lies below it.
 * @param {string} outer
 * @param {string} inner
 */
function contains(outer, inner) {
  return !`${relative(outer, inner)}/`.startsWith('../');
}

/**
 * @param {Stats} one
 * @param {Stats | undefined} other
 */
function isSameFile(one, other) {
  return one.ino === other?.ino && one.dev === other.dev;
}

/** One run of `cp`. */
class Copy {
  /**
   * @param {Io} io
   * @param {ReturnType<typeof readOptions>} options
   */
  constructor(io, options) {
    this.io = io;
    this.options = options;
    this.look = options.dereference ? io.stat : io.lstat;
  }

  /**
   * @param {string} source
   * @param {string} dest
   * @returns {Steps}
   */
  *entry(source, dest, isRoot = false) {
    if (this.options.filter && !(yield* this.passesFilter(source, dest))) return;
    const both = [this.look(source, { bigint: true }), this.look(dest, { bigint: true, ...MAY_BE_MISSING })];
    const [checked, existing] = yield this.io === syncIo ? both : Promise.all(both);
    this.checkPair(source, checked, dest, existing);
    if (isRoot) yield* this.prepareParent(source, checked, dest);
    // Node looks again, and the number of trips decides the order.
    const original = yield this.look(source);

    if (original.isDirectory()) yield* this.directory(source, original, dest, existing);
    else if (original.isSymbolicLink()) yield* this.link(source, dest, existing);
    else if (original.isSocket()) throw refuse('SOCKET', dest, `cannot copy a socket file: ${dest}`);
    else if (original.isFIFO()) throw refuse('FIFO_PIPE', dest, `cannot copy a FIFO pipe: ${dest}`);
    else yield* this.file(source, original, dest, existing);
  }

  /**
   * @param {string} source
   * @param {string} dest
   * @returns {Steps}
   */
  *passesFilter(source, dest) {
    const verdict = this.options.filter(source, dest);
    if (this.io === syncIo && verdict instanceof Promise) {
      const message = `Expected boolean to be returned from the "filter" function but got ${received(verdict)}.`;
      throw typeError('ERR_INVALID_RETURN_VALUE', message);
    }
    return yield verdict;
  }

  /**
   * @param {string} source
   * @param {Stats} original
   * @param {string} dest
   * @param {Stats | undefined} existing
   */
  checkPair(source, original, dest, existing) {
    if (isSameFile(original, existing)) throw refuse('EINVAL', dest, 'src and dest cannot be the same');
    if (!original.isDirectory()) {
      if (!existing?.isDirectory()) return;
      throw refuse('NON_DIR_TO_DIR', dest, `cannot overwrite directory ${dest} with non-directory ${source}`);
    }
    if (existing && !existing.isDirectory()) {
      throw refuse('DIR_TO_NON_DIR', dest, `cannot overwrite non-directory ${dest} with directory ${source}`);
    }
    if (contains(source, dest)) throw intoItself(source, dest);
  }

  /**
   * Makes the directory that `dest` goes in, unless a link on the way there leads back into the source.
   * @param {string} source
   * @param {Stats} original
   * @param {string} dest
   * @returns {Steps}
   */
  *prepareParent(source, original, dest) {
    const sourceParent = resolve(source, '..');
    for (let above = resolve(dest, '..'); above !== '/' && above !== sourceParent; above = dirname(above)) {
      const stats = yield this.io.stat(above, { bigint: true, ...MAY_BE_MISSING });
      if (!stats) break;
      if (isSameFile(original, stats)) throw intoItself(source, dest);
    }
    if (!(yield this.io.stat(dirname(dest), MAY_BE_MISSING))) yield this.io.mkdir(dirname(dest), { recursive: true });
  }

  /**
   * Whether an existing destination stays. Throws if the options make it an error.
   * @param {string} dest
   */
  keeps(dest) {
    const { force, errorOnExist } = this.options;
    if (!force && errorOnExist) throw refuse('EEXIST', dest, `${dest} already exists`);
    return !force;
  }

  /**
   * @param {string} source
   * @param {Stats} original
   * @param {string} dest
   * @param {Stats | undefined} existing
   * @returns {Steps}
   */
  *directory(source, original, dest, existing) {
    if (!this.options.recursive) throw isDirectory('cp', source, `${source} is a directory (not copied)`);
    // Node's sync form merges into an existing directory, and only objects to the files in it.
    if (existing && this.io !== syncIo) this.keeps(dest);
    if (!existing) yield this.io.mkdir(dest);
    const handle = yield this.io.opendir(source);
    try {
      for (let batch; (batch = yield this.io.readEntries(handle, ENTRIES_A_TRIP)).length > 0;) {
        for (const { name } of batch) yield* this.entry(join(source, name), join(dest, name));
      }
    } finally {
      yield this.io.closedir(handle);
    }
    // Node's sync form keeps the times of files only.
    if (this.io !== syncIo) yield* this.times(source, dest);
    // Last, since the mode may forbid writing.
    if (!existing) yield this.io.chmod(dest, original.mode);
  }

  /**
   * @param {string} source
   * @param {string} dest
   * @returns {Steps}
   */
  *times(source, dest) {
    if (!this.options.preserveTimestamps) return;
    // The copy has just changed the source's access time.
    const { atime, mtime } = yield this.io.stat(source);
    yield this.io.utimes(dest, atime, mtime);
  }

  /**
   * @param {string} source
   * @param {Stats} original
   * @param {string} dest
   * @param {Stats | undefined} existing
   * @returns {Steps}
   */
  *file(source, original, dest, existing) {
    if (existing && this.keeps(dest)) return;
    if (existing) yield this.io.unlink(dest);
    yield this.io.copyFile(source, dest, this.options.mode);
    yield* this.times(source, dest);
    yield this.io.chmod(dest, original.mode);
  }

  /**
   * @param {string} source
   * @param {string} dest
   * @param {Stats | undefined} existing
   * @returns {Steps}
   */
  *link(source, dest, existing) {
    const written = yield this.io.readlink(source);
    const absolute = isAbsolute(written) ? written : resolve(dirname(source), written);
    if (existing?.isSymbolicLink()) {
      const replaced = resolve(dirname(dest), yield this.io.readlink(dest));
      const leadsToDirectory = (yield this.io.stat(source, MAY_BE_MISSING))?.isDirectory();
      if (leadsToDirectory && contains(absolute, replaced)) throw intoItself(absolute, replaced, dest);
      if (leadsToDirectory && contains(replaced, absolute)) {
        throw refuse('SYMLINK_TO_SUBDIRECTORY', dest, `cannot overwrite ${replaced} with ${absolute}`);
      }
      yield this.io.unlink(dest);
    }
    yield this.io.symlink(this.options.verbatimSymlinks ? written : absolute, dest);
  }
}

const cp = inAllForms((io, source, dest, options) =>
  new Copy(io, readOptions(options)).entry(`${toPath(source, 'src')}`, `${toPath(dest, 'dest')}`, true),
);

module.exports = { cp: cp.callback, cpPromise: cp.promise, cpSync: cp.sync };
