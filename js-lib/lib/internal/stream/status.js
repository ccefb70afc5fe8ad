// Questions about any stream: ours, one from a package with its own stream classes, or an HTTP message.
// Where a stream gives no way to tell, the answer is null.

/** Marks a destroyed stream that has no `destroyed` of its own. */
const DESTROYED = Symbol('destroyed');

/** @param {any} value */
function isNodeStream(value) {
  if (!value) return false;
  if (value._readableState || value._writableState) return true;
  return typeof value.on === 'function' && (typeof value.write === 'function' || typeof value.pipe === 'function');
}

/** @param {any} value */
function hasReadSide(value) {
  if (typeof value?.pipe !== 'function' || typeof value.on !== 'function') return false;
  // Every Writable inherits a `pipe`, so its state has to decide.
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

/** @param {any} value */
function hasWriteSide(value) {
  if (typeof value?.write !== 'function' || typeof value.on !== 'function') return false;
  return !value._readableState || value._writableState?.writable !== false;
}

/** @param {any} value */
function isIterable(value) {
  return typeof value?.[Symbol.asyncIterator] === 'function' || typeof value?.[Symbol.iterator] === 'function';
}

/** @param {any} stream */
function isClientRequest(stream) {
  return Boolean(stream?.setHeader) && typeof stream.abort === 'function';
}

/** @param {any} stream */
function isOutgoingMessage(stream) {
  return typeof stream._closed === 'boolean' && typeof stream.setHeader === 'function';
}

/** @param {any} stream */
function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  const state = stream._writableState ?? stream._readableState;
  return Boolean(stream.destroyed || stream[DESTROYED] || state?.destroyed);
}

/**
 * Whether `end` has been emitted.
 * @param {any} stream
 * @param {boolean} [imminent] also count a stream that has nothing left to do but emit it
 */
function isFullyRead(stream, imminent = false) {
  if (!hasReadSide(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (imminent && state.ended === true && state.length === 0);
}

/**
 * Whether `finish` has been emitted.
 * @param {any} stream
 * @param {boolean} [imminent] also count a stream that has nothing left to do but emit it
 */
function isFullyWritten(stream, imminent = false) {
  if (!hasWriteSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (imminent && state.ended === true && state.length === 0);
}

/** @param {any} stream */
function isReadable(stream) {
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadSide(stream) && stream.readable && !isFullyRead(stream);
}

/** @param {any} stream */
function isWritable(stream) {
  if (typeof stream?.writable !== 'boolean') return null;
  if (isDestroyed(stream) || !hasWriteSide(stream) || !stream.writable || stream.writableEnded === true) return false;
  return Boolean(stream._writableState?.errored) || stream._writableState?.ended !== true;
}

/**
 * The error that a stream failed with. Old stream packages record only `true`.
 * @param {any} stream
 */
function errorOf(stream) {
  return stream._writableState?.errored || stream._readableState?.errored;
}

/** @param {any} stream */
function isErrored(stream) {
  return Boolean((stream?._readableState ?? stream?._writableState)?.errorEmitted);
}

/** @param {any} stream */
function isDisturbed(stream) {
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

/** @param {any} stream */
function isClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  const state = stream._writableState ?? stream._readableState;
  if (typeof state?.closed === 'boolean') return state.closed;
  return isOutgoingMessage(stream) ? stream._closed : null;
}

/** @param {any} stream */
function willEmitClose(stream) {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return isOutgoingMessage(stream) && !isClientRequest(stream);
  return Boolean(state.autoDestroy && state.emitClose) && state.closed === false;
}

module.exports = {
  DESTROYED,
  errorOf,
  hasReadSide,
  hasWriteSide,
  isClientRequest,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isFullyRead,
  isFullyWritten,
  isIterable,
  isNodeStream,
  isReadable,
  isWritable,
  willEmitClose,
};
