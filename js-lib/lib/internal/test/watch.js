// Watch mode: runs the tests again whenever a source file under their folder changes.

const fs = require('fs');
const path = require('path');

const SOURCE = /\.([cm]?[jt]sx?|json)$/;
/** Editors save in several steps. */
const SETTLING_TIME = 200;

/** @param {string} name */
const isLeftOut = (name) => name === 'node_modules' || name.startsWith('.');

/** The changes under a folder from now on, apart from those in packages and hidden folders. */
class Changes {
  /** The source files that were there at the start and have changed. @type {Set<string>} */
  edited = new Set();
  /** Called for those, and for new files and folders. */
  onChange = () => {};
  /** @type {{ close(): void }[]} */
  #watchers = [];

  /** @param {string} folder */
  add(folder) {
    try {
      const entries = fs.readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !isLeftOut(name));
      const onEvent = (/** @type {string} */ _, /** @type {string} */ name) => {
        const file = path.join(folder, name);
        if (isLeftOut(name) || !(SOURCE.test(name) || fs.existsSync(`${file}/`))) return;
        if (entries.some((entry) => entry.name === name && entry.isFile())) this.edited.add(file);
        this.onChange();
      };
      this.#watchers.push(Reflect.get(fs, 'watch')(folder, onEvent));
      for (const entry of entries) if (entry.isDirectory()) this.add(path.join(folder, entry.name));
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(Object(error).code)) throw error;
    }
    return this;
  }

  close() {
    for (const watcher of this.#watchers) watcher.close();
  }
}

/**
 * Returns how the last run went, once `signal` aborts.
 * @param {() => Promise<boolean>} runOnce @param {string} folder @param {TestEmit} emit @param {AbortSignal} signal
 */
async function watch(runOnce, folder, emit, signal) {
  /** A file that changes during two runs in a row is taken to be written by the tests. @type {Set<string>} */
  let editedDuringLast = new Set();
  for (;;) {
    const changes = new Changes().add(folder);
    const success = await runOnce();
    /** @type {PromiseWithResolvers<unknown>} */
    const { promise, resolve } = Promise.withResolvers();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    changes.onChange = () => void (timer ??= setTimeout(resolve, SETTLING_TIME));
    if ([...changes.edited].some((file) => !editedDuringLast.has(file))) changes.onChange();
    editedDuringLast = new Set(changes.edited);
    signal.addEventListener('abort', resolve);
    emit('test:watch:drained');
    if (!signal.aborted) await promise;
    changes.close();
    clearTimeout(timer);
    signal.removeEventListener('abort', resolve);
    if (signal.aborted) return success;
    emit('test:watch:restarted');
  }
}

module.exports = { watch };
