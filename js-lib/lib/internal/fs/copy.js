const { toPath } = internalBinding('fs');
const { nodeError, received } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInteger, checkObject } = internalBinding('validate');
const { dirname, isAbsolute, join, relative, resolve } = internalBinding('path');
const { isDirectory, refusal } = require('internal/fs/errors');
const { inAllForms, syncIo } = require('internal/fs/forms');

/** @typedef {typeof SWITCHES & { mode?: number, filter?: (source: string, dest: string) => unknown }} CopyOptions */

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/** The errno name that goes with each `ERR_FS_CP_` code. */
const REFUSALS = {
  EINVAL: 'EINVAL',
  EEXIST: 'EEXIST',
  DIR_TO_NON_DIR: 'EISDIR',
  NON_DIR_TO_DIR: 'ENOTDIR',
  FIFO_PIPE: 'EINVAL',
  SOCKET: 'EINVAL',
  SYMLINK_TO_SUBDIRECTORY: 'EINVAL',
};

const MAY_BE_MISSING = { throwIfNoEntry: false };
const EXACT = { bigint: true };
const EXACT_IF_THERE = { ...EXACT, ...MAY_BE_MISSING };
const ENTRIES_A_TRIP = 32;

/** @param {unknown} given @returns {CopyOptions} */
function readOptions(given = {}) {
  /** @type {CopyOptions & Record<string, unknown>} */
  const options = { ...SWITCHES, ...checkObject(given, 'options') };
  for (const name of Object.keys(SWITCHES)) checkBoolean(options[name], `options.${name}`);
  checkInteger(options.mode ?? 0, 'mode', 0, 7);
  if (options.dereference && options.verbatimSymlinks) {
    throw nodeError('ERR_INCOMPATIBLE_OPTION_PAIR', 'dereference', 'verbatimSymlinks');
  }
  if (options.filter !== undefined) checkFunction(options.filter, 'options.filter');
  return options;
}

/** Whether `inner` is `outer` or lies below it. @param {FilePath} outer @param {FilePath} inner */
function contains(outer, inner) {
  return !`${relative(`${outer}`, `${inner}`)}/`.startsWith('../');
}

/** @param {Stats} one @param {Stats | undefined} other */
function isSameFile(one, other) {
  return one.ino === other?.ino && one.dev === other.dev;
}

/** A path stays text for as long as that loses none of its bytes. @param {Uint8Array | string} path */
function textIfExact(path) {
  if (typeof path === 'string') return path;
  const bytes = Buffer.from(path);
  return Buffer.from(`${bytes}`).equals(bytes) ? `${bytes}` : bytes;
}

/** @param {FilePath} directory @param {FilePath} name @returns {FilePath} */
function below(directory, name) {
  if (typeof directory === 'string' && typeof name === 'string') return join(directory, name);
  return Buffer.concat([directory, '/', name].map((part) => Buffer.from(part)));
}

/** One run of `cp`. */
class Copy {
  /** @param {FileIo} io @param {CopyOptions} options */
  constructor(io, options) {
    this.io = io;
    this.options = options;
    this.isSync = io === syncIo;
    this.look = options.dereference ? io.stat : io.lstat;
  }

  /** The sync form words most refusals as plain errors. @param {keyof typeof REFUSALS} kind @param {FilePath} path @param {string} message */
  refuse(kind, path, message) {
    const code = /** @type {const} */ (`ERR_FS_CP_${kind}`);
    if (!this.isSync || kind === 'EEXIST') return refusal(code, { message, path: `${path}`, syscall: 'cp', code: REFUSALS[kind] });
    return Object.assign(new Error(kind === 'SYMLINK_TO_SUBDIRECTORY' ? message : message.replace(/^c/, 'C')), { code });
  }

  /** @param {FilePath} source @param {FilePath} dest */
  intoItself(source, dest, path = dest) {
    return this.refuse('EINVAL', path, `cannot copy ${source} to a subdirectory of self ${dest}`);
  }

  /** @param {FilePath} source @param {FilePath} dest @returns {FileSteps} */
  *entry(source, dest, isRoot = false) {
    if (this.options.filter && !(yield* this.passes(this.options.filter(`${source}`, `${dest}`)))) return;
    const both = [this.look(source, EXACT), this.look(dest, EXACT_IF_THERE)];
    /** @type {[Stats, Stats | undefined]} */
    const [checked, found] = yield this.isSync ? both : Promise.all(both);
    // Below the top, Node's sync form writes into what is there, and so into whatever a link there leads to.
    const isInPlace = this.isSync && !isRoot;
    const goesThrough = isInPlace && found?.isSymbolicLink() && !checked.isSymbolicLink();
    const existing = (goesThrough && syncIo.stat(dest, EXACT_IF_THERE)) || found;
    this.checkPair(source, checked, dest, existing);
    if (isRoot) yield* this.prepareParent(source, checked, dest);
    // Node looks again, and the number of trips decides the order.
    /** @type {Stats} */
    const original = yield this.look(source);

    if (original.isDirectory()) yield* this.directory(source, original, dest, existing);
    else if (original.isSymbolicLink()) yield* this.link(source, dest, existing);
    else if (isInPlace && !this.options.filter && !original.isFile()) return;
    else if (original.isSocket()) throw this.refuse('SOCKET', dest, `cannot copy a socket file: ${dest}`);
    else if (original.isFIFO()) throw this.refuse('FIFO_PIPE', dest, `cannot copy a FIFO pipe: ${dest}`);
    else if (!existing || !this.keeps(dest)) yield* this.file(source, original, dest, existing && !isInPlace);
  }

  /** @param {unknown} verdict What the filter returned. @returns {FileSteps<unknown>} */
  *passes(verdict) {
    if (this.isSync && verdict instanceof Promise) {
      throw nodeError('ERR_INVALID_RETURN_VALUE', 'boolean', 'filter', received(verdict));
    }
    return yield verdict;
  }

  /** @param {FilePath} source @param {Stats} original @param {FilePath} dest @param {Stats} [existing] */
  checkPair(source, original, dest, existing) {
    if (isSameFile(original, existing)) throw this.refuse('EINVAL', dest, `src and dest cannot be the same${this.isSync ? ` ${dest}` : ''}`);
    if (!original.isDirectory()) {
      if (!existing?.isDirectory()) return;
      throw this.refuse('NON_DIR_TO_DIR', dest, `cannot overwrite directory ${dest} with non-directory ${source}`);
    }
    if (existing && !existing.isDirectory()) {
      throw this.refuse('DIR_TO_NON_DIR', dest, `cannot overwrite non-directory ${dest} with directory ${source}`);
    }
    // A link in the destination may lead back into the source, where the copy would never end.
    const isInside = existing && this.isSync && contains(syncIo.realpath(source), syncIo.realpath(dest));
    if (isInside || contains(source, dest)) throw this.intoItself(this.isSync ? join(`${source}`, '/') : source, dest);
  }

  /**
   * Makes the directory that `dest` goes in, unless a link on the way there leads back into the source.
   * @param {FilePath} source @param {Stats} original @param {FilePath} dest @returns {FileSteps}
   */
  *prepareParent(source, original, dest) {
    const sourceParent = resolve(`${source}`, '..');
    for (let above = resolve(`${dest}`, '..'); above !== '/' && above !== sourceParent; above = dirname(above)) {
      const stats = yield this.io.stat(above, EXACT_IF_THERE);
      if (!stats) break;
      if (isSameFile(original, stats)) throw this.intoItself(source, above);
    }
    const parent = typeof dest === 'string' ? dirname(dest) : Buffer.from(dirname(dest.toString('latin1')), 'latin1');
    if (!(yield this.io.stat(parent, MAY_BE_MISSING))) yield this.io.mkdir(parent, { recursive: true });
  }

  /** Whether an existing destination stays. Throws if the options make it an error. @param {FilePath} dest */
  keeps(dest) {
    const { force, errorOnExist } = this.options;
    if (!force && errorOnExist) throw this.refuse('EEXIST', dest, `${dest} already exists`);
    return !force;
  }

  /**
   * @param {FilePath} source @param {Stats} original @param {FilePath} dest @param {Stats} [existing]
   * @returns {FileSteps}
   */
  *directory(source, original, dest, existing) {
    if (!this.options.recursive && this.isSync) {
      const message = `Recursive option not enabled, cannot copy a directory: ${join(`${source}`, '/')}`;
      throw Object.assign(new Error(message), { code: 'ERR_FS_EISDIR' });
    }
    if (!this.options.recursive) throw isDirectory('cp', `${source}`, `${source} is a directory (not copied)`);
    if (existing) this.keeps(dest);
    if (!existing) yield this.io.mkdir(dest);
    const handle = yield this.io.opendir(source, 'buffer');
    try {
      /** @type {Dirent<Buffer>[]} */
      let batch;
      while ((batch = yield this.io.readEntries(handle, ENTRIES_A_TRIP)).length > 0) {
        for (const name of batch.map((entry) => textIfExact(entry.name))) {
          yield* this.entry(below(source, name), below(dest, name));
        }
      }
    } finally {
      yield this.io.closedir(handle);
    }
    // Without a filter, Node's sync form keeps the times of files only.
    if (!this.isSync || this.options.filter) yield* this.times(source, dest);
    // Last, since the mode may forbid writing.
    if (!existing) yield this.io.chmod(dest, original.mode);
  }

  /** @param {FilePath} source @param {FilePath} dest @returns {FileSteps} */
  *times(source, dest) {
    if (!this.options.preserveTimestamps) return;
    // The copy has just changed the source's access time.
    /** @type {Stats} */
    const { atime, mtime } = yield this.io.stat(source);
    yield this.io.utimes(dest, atime, mtime);
  }

  /**
   * @param {FilePath} source @param {Stats} original @param {FilePath} dest @param {boolean} [replaces]
   * @returns {FileSteps}
   */
  *file(source, original, dest, replaces) {
    if (replaces) yield this.io.unlink(dest);
    yield this.io.copyFile(source, dest, this.options.mode);
    yield* this.times(source, dest);
    yield this.io.chmod(dest, original.mode);
  }

  /** @param {FilePath} source @param {FilePath} dest @param {Stats} [existing] @returns {FileSteps} */
  *link(source, dest, existing) {
    const written = textIfExact(yield this.io.readlink(source, 'buffer'));
    const absolute = isAbsolute(`${written}`) ? written : anchored(source, written);
    if (existing?.isSymbolicLink()) {
      const replaced = anchored(dest, yield this.io.readlink(dest));
      /** @type {Stats | undefined} */
      const target = yield this.io.stat(source, MAY_BE_MISSING);
      if (target?.isDirectory() && contains(absolute, replaced)) throw this.intoItself(absolute, replaced, dest);
      if (target?.isDirectory() && contains(replaced, absolute)) {
        throw this.refuse('SYMLINK_TO_SUBDIRECTORY', dest, `cannot overwrite ${replaced} with ${absolute}`);
      }
      yield this.io.unlink(dest);
    }
    yield this.io.symlink(this.options.verbatimSymlinks ? written : absolute, dest);
  }
}

/** The absolute form of a link's target. Latin-1 carries any bytes. @param {FilePath} link @param {FilePath} target */
function anchored(link, target) {
  const [base, from, to] = [process.cwd(), link, target].map((path) => Buffer.from(path).toString('latin1'));
  return textIfExact(Buffer.from(resolve(base, dirname(from), to), 'latin1'));
}

const cp = inAllForms((io, source, dest, options) => {
  const copy = new Copy(io, readOptions(options));
  return copy.entry(textIfExact(toPath(source, 'src')), textIfExact(toPath(dest, 'dest')), true);
}, 'cb');

module.exports = { cp: cp.callback, cpPromise: cp.promise, cpSync: cp.sync };
