// Destroying streams of any kind.
const { abortError } = internalBinding('errors');
const status = require('internal/stream/status');

/** @param {AnyStream} stream */
function isServerRequest(stream) {
  return typeof stream._consuming === 'boolean' && stream.req?.upgradeOrConnect === undefined;
}

/**
 * @param {AnyStream | undefined} stream
 * @param {unknown} [error] an AbortError by default, if the stream still has work to do
 */
function destroy(stream, error) {
  if (!stream || status.isDestroyed(stream)) return;
  if (!error && (status.isReadable(stream) || status.isWritable(stream))) error = abortError();

  if (isServerRequest(stream)) {
    // The connection stays open, so that the failure can still be answered.
    stream.socket = null;
    stream.destroy?.(error);
  } else if (status.isClientRequest(stream)) {
    stream.abort();
  } else if (status.isClientRequest(stream.req)) {
    stream.req.abort();
  } else if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    process.nextTick(emulateDestroy, stream, error);
  }
  if (!stream.destroyed) status.destroyedStreams.add(stream);
}

/** @param {AnyStream} stream @param {unknown} error */
function emulateDestroy(stream, error) {
  if (!error) {
    stream.emit('close');
    return;
  }
  stream.emit('error', error);
  process.nextTick(() => stream.emit('close'));
}

/**
 * What `await using` does to a stream.
 * @param {Readable | Writable} stream
 * @param {boolean} complete whether it has run to its end
 */
async function dispose(stream, complete) {
  const own = stream.destroyed || complete ? null : abortError();
  if (!stream.destroyed) stream.destroy(own);
  const error = await new Promise((resolve) => require('internal/stream/finished')(stream, resolve));
  if (error && error !== own) throw error;
}

module.exports = { destroy, dispose };
