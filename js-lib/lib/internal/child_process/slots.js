// The `stdio` option, as one slot for each of the child's descriptors.
const { errnoError, invalidArgValue, nodeError } = internalBinding('errors');
const { IGNORE, PIPE } = internalBinding('child_process');

/** @param {string} word @returns {unknown[]} */
function expandShorthand(word) {
  if (['pipe', 'overlapped', 'ignore', 'inherit'].includes(word)) return [word, word, word];
  throw invalidArgValue('stdio', word);
}

/** @param {unknown} entry @param {number} fd @param {boolean} sync @returns {Child.Slot} */
function toSlot(entry, fd, sync) {
  if (entry == null) return { source: fd < 3 ? PIPE : IGNORE };
  if (entry === 'ignore') return { source: IGNORE };
  if (entry === 'inherit') return { source: fd };
  if (entry === 'pipe' || entry === 'overlapped' || (typeof entry === 'number' && entry < 0)) return { source: PIPE };
  if (entry === 'ipc') {
    if (sync) throw nodeError('ERR_IPC_SYNC_FORK');
    return { source: PIPE, ipc: true };
  }
  if (typeof entry === 'number') return { source: entry };
  /** @type {Partial<Net.Socket> & { fd?: unknown, handle?: Net.Stream }} */
  const socket = Object(entry);
  if (typeof socket.fd === 'number' && socket.fd >= 0) return { source: socket.fd };
  const handle = socket._handle ?? socket.handle;
  if (handle && handle.fd >= 0) return { source: handle.fd, socket };
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw invalidArgValue('stdio', entry);
  if (sync) return { source: PIPE, input: entry };
  throw nodeError('ERR_INVALID_SYNC_FORK_INPUT', internalBinding('inspect').inspect(entry));
}

/** @param {unknown} stdio @param {boolean} sync */
function toSlots(stdio, sync) {
  const entries = typeof stdio === 'string' ? expandShorthand(stdio) : stdio;
  if (!Array.isArray(entries)) throw invalidArgValue('stdio', stdio);
  const slots = Array.from({ length: Math.max(entries.length, 3) }, (_, fd) => toSlot(entries[fd], fd, sync));
  if (slots.filter((slot) => slot.ipc).length > 1) throw nodeError('ERR_IPC_ONE_PIPE');
  return slots;
}

/**
 * The binding's `failure`, with the program named in it.
 * @param {NodeError} failure @param {string} file @param {string[]} args
 */
function spawnError({ errno = 0, syscall }, file, args) {
  return Object.assign(errnoError(errno, `${syscall} ${file}`), { path: file, spawnargs: args.slice(1) });
}

module.exports = { expandShorthand, spawnError, toSlots };
