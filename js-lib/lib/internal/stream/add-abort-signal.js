const { abortError, invalidArgType } = internalBinding('errors');
const addAbortListener = require('internal/events/abort-listener');
const finished = require('internal/stream/finished');
const { isNodeStream } = require('internal/stream/status');

/**
 * Destroys `stream` with an AbortError when `signal` aborts.
 * @param {AbortSignal} signal
 * @param {Destroyable} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || !signal || !('aborted' in signal)) {
    throw invalidArgType('signal', 'AbortSignal', signal);
  }
  if (!isNodeStream(stream)) throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  const abort = () => stream.destroy(abortError(signal.reason));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = addAbortSignal;
