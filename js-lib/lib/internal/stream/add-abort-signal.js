const { abortError, invalidArgType } = internalBinding('errors');
const addAbortListener = require('internal/events/abort-listener');
const finished = require('internal/stream/finished');
const { isNodeStream, webOutcome } = require('internal/stream/status');

const FAIL_WEB_STREAM = Symbol.for('nodejs.webstream.controllerErrorFunction');

/**
 * Destroys `stream` with an AbortError when `signal` aborts.
 * @param {AbortSignal} signal
 * @param {Destroyable} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || !signal || !('aborted' in signal)) {
    throw invalidArgType('signal', 'AbortSignal', signal);
  }
  const isWeb = Boolean(webOutcome(stream));
  if (!isWeb && !isNodeStream(stream)) throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  const abort = () => Object(stream)[isWeb ? FAIL_WEB_STREAM : 'destroy'](abortError(signal.reason));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = addAbortSignal;
