// The `stdio` option, as one slot for each of the child's descriptors.
const { errnoError, invalidArgValue, nodeError, typeError } = internalBinding('errors');
const { IGNORE, PIPE } = internalBinding('child_process');

/**
 * @typedef {object} Slot
 * @property {number} source one of our descriptors, or IGNORE, or PIPE
 * @property {boolean} [ipc]
 * @property {any} [socket] the socket whose descriptor is shared
 * @property {any} [input] what a synchronous run writes to the pipe
 */

/** @param {string} word @returns {unknown[]} */
function expandShorthand(word) {
  if (['pipe', 'overlapped', 'ignore', 'inherit'].includes(word)) return [word, word, word];
  throw invalidArgValue('stdio', word);
}

/**
 * @param {any} entry
 * @param {number} fd
 * @param {boolean} sync
 * @returns {Slot}
 */
function toSlot(entry, fd, sync) {
  if (entry === undefined || entry === null) return { source: fd < 3 ? PIPE : IGNORE };
  if (entry === 'ignore') return { source: IGNORE };
  if (entry === 'inherit') return { source: fd };
  if (entry === 'pipe' || entry === 'overlapped' || (typeof entry === 'number' && entry < 0)) return { source: PIPE };
  if (entry === 'ipc') {
    if (sync) throw nodeError('ERR_IPC_SYNC_FORK');
    return { source: PIPE, ipc: true };
  }
  if (typeof entry === 'number') return { source: entry };
  if (entry.fd >= 0 && typeof entry.fd === 'number') return { source: entry.fd };
  const handle = entry._handle ?? entry.handle;
  if (handle?.fd >= 0) return { source: handle.fd, socket: entry };
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw invalidArgValue('stdio', entry);
  if (sync) return { source: PIPE, input: entry };
  const shown = internalBinding('inspect').inspect(entry);
  const text = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw typeError('ERR_INVALID_SYNC_FORK_INPUT', text);
}

/** @param {unknown} stdio @param {boolean} sync @returns {Slot[]} */
function toSlots(stdio, sync) {
  const entries = typeof stdio === 'string' ? expandShorthand(stdio) : stdio;
  if (!Array.isArray(entries)) throw invalidArgValue('stdio', stdio);
  const slots = Array.from({ length: Math.max(entries.length, 3) }, (_, fd) => toSlot(entries[fd], fd, sync));
  if (slots.filter((slot) => slot.ipc).length > 1) throw nodeError('ERR_IPC_ONE_PIPE');
  return slots;
}

/**
 * @param {number} errno
 * @param {string} call
 * @param {string} file
 * @param {string[]} args
 * @returns {Error}
 */
function spawnError(errno, call, file, args) {
  return Object.assign(errnoError(errno, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}

module.exports = { expandShorthand, spawnError, toSlots };
