const { emptyStats, toPath } = internalBinding('fs');
const { clearTimeout, setTimeout } = internalBinding('timers');
const { checkFunction, checkUint32 } = internalBinding('validate');
const EventEmitter = require('events');
const { resolve } = internalBinding('path');
const { asyncIo, callBack } = require('internal/fs/forms');

/** The fields in which a difference counts as a change. @type {StatsField[]} */
const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'];

/** One watcher serves all the listeners of a path. @type {Map<string, StatWatcher>} */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #path;
  #interval;
  #bigint;
  #isReferenced;
  #isStopped = false;
  /** @type {TimerHandle | undefined} */
  #timer;
  /** What the last `stat` that succeeded found. @type {Stats | undefined} */
  #known;
  /** The code of the last `stat`, if it failed. @type {string | undefined} */
  #failure;

  /** @param {string} path */
  constructor(path, { interval = 5007, persistent = true, bigint = false }) {
    super();
    this.#path = path;
    this.#interval = checkUint32(interval, 'interval');
    this.#bigint = bigint;
    this.#isReferenced = persistent;
    this.#poll();
  }

  stop() {
    if (this.#isStopped) return;
    this.#isStopped = true;
    clearTimeout(this.#timer);
    watchers.delete(this.#path);
    process.nextTick(() => this.emit('stop'));
  }

  ref() {
    this.#isReferenced = true;
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#isReferenced = false;
    this.#timer?.unref();
    return this;
  }

  #poll() {
    callBack(asyncIo.stat(this.#path, { bigint: this.#bigint }), this.#compare.bind(this));
  }

  /** @param {NodeError | null} error @param {Stats} [stats] */
  #compare(error, stats) {
    if (this.#isStopped) return;
    this.#timer = setTimeout(() => this.#poll(), this.#interval);
    if (!this.#isReferenced) this.#timer.unref();

    const previous = this.#known;
    const differs = stats && previous && COMPARED.some((field) => stats[field] !== previous[field]);
    const hasChanged = differs || error?.code !== this.#failure;
    this.#known = stats ?? previous;
    this.#failure = error?.code;
    if (hasChanged) this.emit('change', stats ?? emptyStats(this.#bigint), previous ?? emptyStats(this.#bigint));
  }
}

/**
 * @param {unknown} filename @param {{ interval?: number, persistent?: boolean, bigint?: boolean }} options
 * @param {Function} [listener] @returns {StatWatcher}
 */
function watchFile(filename, options, listener) {
  if (options === null || typeof options !== 'object') return watchFile(filename, {}, options);
  const path = resolve(`${toPath(filename)}`);
  const checked = checkFunction(listener, 'listener');
  const watcher = watchers.get(path) ?? new StatWatcher(path, options);
  watchers.set(path, watcher);
  if (options.persistent ?? true) watcher.ref();
  return watcher.on('change', checked);
}

/** @param {unknown} filename @param {Function} [listener] */
function unwatchFile(filename, listener) {
  const watcher = watchers.get(resolve(`${toPath(filename)}`));
  if (!watcher) return;
  if (typeof listener === 'function') watcher.removeListener('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
}

module.exports = { unwatchFile, watchFile };
