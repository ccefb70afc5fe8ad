const { toOptions, toPath, watch: watchNatively } = internalBinding('fs');
const { abortError, invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkBoolean, checkInteger, checkObject, checkOneOf } = internalBinding('validate');
const EventEmitter = require('events');
const { join } = internalBinding('path');
const { codeOf, syncIo } = require('internal/fs/forms');

/** @typedef {string | RegExp | ((name: string) => unknown)} IgnoreRule */
/**
 * @typedef {FileOptions & { ignore?: IgnoreRule | IgnoreRule[], maxQueue?: number, overflow?: string }
 *   & Partial<Record<'persistent' | 'recursive' | 'throwIfNoEntry', boolean>>} WatchOptions
 */

const IS_GONE = ['ENOENT', 'ENOTDIR'];

/** @param {WatchOptions['ignore']} rule @returns {(name: string) => unknown} */
function toIgnoreTest(rule, option = 'options.ignore') {
  if (rule == null) return () => false;
  if (typeof rule === 'function') return rule;
  if (rule instanceof RegExp) return (name) => name.search(rule) !== -1;
  if (rule === '') throw invalidArgValue(option, rule, 'must be a non-empty string');
  if (typeof rule === 'string') {
    return require('internal/fs/glob-pattern').toMatcher(rule.includes('/') ? rule : `**/${rule}`);
  }
  if (!Array.isArray(rule)) throw invalidArgType(option, ['string', 'function', 'RegExp'], rule);
  const tests = rule.map((each, index) => toIgnoreTest(each, `${option}[${index}]`));
  return (name) => tests.some((test) => test(name));
}

class FSWatcher extends EventEmitter {
  #root;
  #options;
  #ignores;
  #isReferenced;
  /** The native watchers, by path from the root. Null once closed. @type {Map<string, NativeWatcher> | null} */
  #watchers = new Map();
  #unsubscribe;

  /** @param {FilePath} root @param {WatchOptions} options */
  constructor(root, options) {
    super();
    this.#root = root;
    this.#options = options;
    this.#ignores = toIgnoreTest(options.ignore);
    this.#isReferenced = Boolean(options.persistent ?? true);
    try {
      if (checkBoolean(options.recursive ?? false, 'options.recursive')) this.#watchTree('', []);
      else this.#watch('', root, (type, name) => this.#report(type, name));
    } catch (thrown) {
      const error = /** @type {NodeError & { filename?: string }} */ (thrown);
      this.#unwatch('');
      if (error.syscall === 'watch') error.filename = error.path;
      if (error.code !== 'ENOENT' || options.throwIfNoEntry !== false) throw error;
    }
    if (options.signal)
      this.#unsubscribe = require('internal/events/abort-listener')(options.signal, () => this.close());
  }

  close() {
    if (!this.#watchers) return;
    this.#unwatch('');
    this.#watchers = null;
    this.#unsubscribe?.[Symbol.dispose]();
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  /** @param {boolean} isReferenced */
  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    this.#watchers?.forEach((watcher) => watcher.setReferenced(isReferenced));
    return this;
  }

  /** @param {string} type @param {FilePath} name */
  #report(type, name) {
    if (this.#watchers && !this.#ignores(`${name}`)) this.emit('change', type, name);
  }

  /** @param {string} key @param {FilePath} path @param {WatchListener} listener */
  #watch(key, path, listener) {
    const watcher = watchNatively(path, this.#options.recursive ? 'utf8' : this.#options, this, listener);
    watcher.setReferenced(this.#isReferenced);
    this.#watchers?.set(key, watcher);
  }

  /** @param {string} directory Stops watching it and everything below it. */
  #unwatch(directory) {
    if (!this.#watchers?.has(directory)) return;
    for (const [key, watcher] of this.#watchers) {
      if (directory !== '' && key !== directory && !key.startsWith(`${directory}/`)) continue;
      watcher.close();
      this.#watchers.delete(key);
    }
  }

  /**
   * The kernel watches one directory at a time, so each gets a watcher.
   * @param {string} directory @param {string[]} found Collects the paths below it.
   */
  #watchTree(directory, found) {
    const path = join(`${this.#root}`, directory);
    this.#watch(directory, path, (type, name, isSelf) => {
      // A subdirectory's parent reports on it too.
      if (!isSelf) this.#onTreeEvent(type, join(directory, `${name}`));
      else if (directory === '') this.#report(type, name);
    });
    try {
      for (const entry of syncIo.readdir(path, { withFileTypes: true })) {
        const child = join(directory, entry.name);
        found.push(child);
        if (entry.isDirectory()) this.#watchSubtree(child, found);
      }
    } catch (error) {
      if (!IS_GONE.includes(codeOf(error))) throw error;
    }
  }

  /** @param {string} directory @param {string[]} found */
  #watchSubtree(directory, found) {
    try {
      const isDirectory = syncIo.lstat(join(`${this.#root}`, directory)).isDirectory();
      if (isDirectory && !this.#ignores(directory)) this.#watchTree(directory, found);
    } catch (error) {
      if (!IS_GONE.includes(codeOf(error))) throw error;
    }
  }

  /** @param {string} type @param {string} name */
  #onTreeEvent(type, name) {
    // What was put in a new directory before its watcher began would otherwise go unreported.
    const changed = [name];
    try {
      if (type === 'rename') {
        this.#unwatch(name);
        this.#watchSubtree(name, changed);
      }
    } catch (error) {
      this.emit('error', error);
    }
    for (const path of changed) this.#report(type, path);
  }
}

/** @param {unknown} path @param {unknown} [options] @param {unknown} [listener] */
function watch(path, options, listener = typeof options === 'function' ? options : undefined) {
  const checked = toOptions(options);
  const watcher = new FSWatcher(toPath(path), checked);
  return listener ? watcher.on('change', /** @type {Function} */ (listener)) : watcher;
}

/** `fs.promises.watch`. @param {unknown} path @param {WatchOptions} [given] */
async function* watchIterator(path, given = {}) {
  /** @type {WatchOptions} */
  const options = toOptions(checkObject(given, 'options'));
  const { persistent = true, maxQueue = 2048, overflow = 'ignore', signal } = options;
  checkBoolean(persistent, 'options.persistent');
  checkInteger(maxQueue, 'options.maxQueue');
  checkOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  if (signal?.aborted) throw abortError(signal.reason);

  /** @type {object[]} */
  let queue = [];
  let wake = () => {};
  /** @param {object} item */
  const enqueue = (item) => {
    queue.push(item);
    wake();
  };
  const watcher = watch(path, options, (/** @type {string} */ eventType, /** @type {string} */ filename) => {
    if (queue.length < maxQueue) enqueue({ __proto__: null, eventType, filename });
    else if (overflow === 'error') queue = [nodeError('ERR_FS_WATCH_QUEUE_OVERFLOW', maxQueue)];
    else process.emitWarning('fs.watch maxQueue exceeded');
  });
  watcher.on('error', enqueue).on('close', () => wake());
  try {
    while (!signal?.aborted) {
      const item = queue.shift();
      if (item instanceof Error) throw item;
      if (item) yield item;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
    throw abortError(signal.reason);
  } finally {
    watcher.close();
  }
}

module.exports = { watch, watchIterator };
