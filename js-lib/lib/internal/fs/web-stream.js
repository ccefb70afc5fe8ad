// `filehandle.readableWebStream`.
const { ByteOutlet } = require('internal/web/streams/byte-outlet');
const { streamOf } = require('internal/web/streams/readable');

const CHUNK_SIZE = 16384;

/**
 * @param {Emitter & { read(...args: unknown[]): Promise<{ bytesRead: number }>, close(): Promise<void> }} handle
 * @param {boolean} autoClose
 */
function streamOfFile(handle, autoClose) {
  const leave = async () => {
    if (autoClose) await handle.close();
  };
  const pull = async () => {
    const view = /** @type {Uint8Array} */ (outlet.offer?.view);
    const { bytesRead } = await handle.read(view, 0, view.length, null);
    if (bytesRead === 0) await leave();
    if (outlet.state !== 'readable' || !outlet.offer) return;
    if (bytesRead === 0) outlet.close();
    outlet.respond(bytesRead);
  };
  const outlet = new ByteOutlet({ pull, cancel: leave }, 0, CHUNK_SIZE);
  handle.once('close', () => void outlet.cancel(undefined).catch(() => {}));
  return streamOf(outlet.start());
}

module.exports = { streamOfFile };
