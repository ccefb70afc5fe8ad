// The streams behind process.stdin, process.stdout and process.stderr, each made on first use.
const { descriptorKind } = internalBinding('net');
const { output, route } = internalBinding('stdio');

/** By descriptor. @type {Writable[]} */
const outputs = [];

/** The `write` that standard output was made with. @type {((text: string) => unknown) | undefined} */
let ownWrite;

const ignore = () => {};

/** @param {number} fd @returns {Writable} */
function openOutput(fd) {
  const kind = descriptorKind(fd);
  if (kind === 'TTY') {
    const terminal = new (require('tty').WriteStream)(fd);
    require('internal/signals').onSignal('SIGWINCH', () => terminal._refreshSize());
    return Object.assign(terminal, { _type: 'tty' });
  }
  if (kind === 'PIPE' || kind === 'TCP') {
    const socket = new (require('internal/net/socket').Socket)({ handle: output(fd), readable: false });
    return Object.assign(socket, { _type: 'pipe' });
  }
  return openFileOutput(fd);
}

/** A stream whose writes are over when they return. @param {number} fd */
function openFileOutput(fd) {
  const Writable = require('internal/stream/writable');
  const handle = output(fd);
  class SyncWriteStream extends Writable {
    /** @param {Buffer | string} chunk @param {string} encoding @param {Done} callback */
    _write(chunk, encoding, callback) {
      handle.write(chunk, encoding, callback);
    }
  }
  return Object.assign(new SyncWriteStream({ decodeStrings: false }), { readable: false, _type: 'fs' });
}

/**
 * Standard output cannot be closed: destroying it reports as usual and leaves it usable.
 * @this {Writable} @param {Error | null} cause @param {Done} callback
 */
function destroyAndRevive(cause, callback) {
  callback(cause);
  this._undestroy();
  if (!this._writableState.emitClose) process.nextTick(() => this.emit('close'));
}

/** @param {number} fd */
function getOutput(fd) {
  if (outputs[fd]) return outputs[fd];
  const stream = openOutput(fd);
  outputs[fd] = Object.assign(stream, { fd, _isStdio: true, destroySoon: stream.destroy, _destroy: destroyAndRevive });

  // The console lets the first failure pass. A program that goes on printing gets the next one as an error event.
  /** @param {Error | null} failure */
  const afterPrint = (failure) => {
    if (failure && !stream._writableState.errorEmitted && stream.listenerCount('error') === 0)
      stream.once('error', ignore);
  };
  if (fd === 1) ownWrite = stream.write.bind(stream);
  route(fd, (text) => stream.write(text, afterPrint));
  return stream;
}

/**
 * Writes to standard output in order with the program, past any `write` of the program's own. It makes no stream for that.
 * @param {string} text
 */
function writeUnseen(text) {
  if (ownWrite && outputs[1].writableLength > 0) ownWrite(text);
  else output(1).write(text, 'utf8', ignore);
}

/** @returns {Readable} */
function openInput() {
  const kind = process.channel?.fd === 0 ? 'UNKNOWN' : descriptorKind(0);
  if (kind === 'FILE') return require('fs').createReadStream(null, { fd: 0, autoClose: false });
  if (kind === 'TTY') return releaseWhenPaused(new (require('tty').ReadStream)(0));
  if (kind === 'PIPE' || kind === 'TCP') {
    return releaseWhenPaused(
      new (require('internal/net/socket').Socket)({ fd: 0, writable: false, manualStart: true }),
    );
  }
  const empty = new (require('internal/stream/readable'))({ read: ignore });
  empty.push(null);
  return empty;
}

/** A paused stdin stops reading, so that it does not keep the process alive. @param {Net.Socket} socket */
function releaseWhenPaused(socket) {
  const release = () => {
    if (!socket._handle?.reading || socket.readableFlowing) return;
    socket._readableState.reading = false;
    socket._handle.readStop();
  };
  return socket.on('pause', () => process.nextTick(release));
}

module.exports = {
  getStdin: () => Object.assign(openInput(), { fd: 0 }),
  getStdout: () => getOutput(1),
  getStderr: () => getOutput(2),
  writeUnseen,
};
