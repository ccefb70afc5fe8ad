// Questions about any stream: ours, one from a package with its own stream classes, or an HTTP message.
// Where a stream gives no way to tell, the answer is null.

// Web streams answer through these.
const WEB_DISTURBED = Symbol.for('nodejs.stream.disturbed');
const WEB_ERRORED = Symbol.for('nodejs.stream.errored');
const WEB_READABLE = Symbol.for('nodejs.stream.readable');
const WEB_WRITABLE = Symbol.for('nodejs.stream.writable');
const WEB_OUTCOME = Symbol.for('nodejs.webstream.isClosedPromise');

/**
 * The promise that settles with a ReadableStream or a WritableStream.
 * @param {unknown} value @returns {Promise<void> | undefined}
 */
function webOutcome(value) {
  return Object(value)[WEB_OUTCOME]?.promise;
}

/** Which kind of web stream it is, if it is one. @param {unknown} value */
function webKind(value) {
  if (typeof value !== 'object' || value === null) return undefined;
  if (WEB_OUTCOME in value) return WEB_READABLE in value ? 'readable' : 'writable';
  const { readable, writable } = Object(value);
  return WEB_OUTCOME in Object(readable) && WEB_OUTCOME in Object(writable) ? 'transform' : undefined;
}

/** The destroyed streams that have no `destroyed` of their own. @type {WeakSet<object>} */
const destroyedStreams = new WeakSet();

/** @param {MaybeStream} value @returns {value is AnyStream} */
function isNodeStream(value) {
  if (!value) return false;
  if (value._readableState || value._writableState) return true;
  return typeof value.on === 'function' && (typeof value.write === 'function' || typeof value.pipe === 'function');
}

/** @param {MaybeStream} value @returns {value is Readable} */
function hasReadSide(value) {
  if (typeof value?.pipe !== 'function' || typeof value.on !== 'function') return false;
  // Every Writable inherits a `pipe`, so its state has to decide.
  return !value._writableState || (!!value._readableState && value._readableState.readable !== false);
}

/** @param {MaybeStream} value @returns {value is Writable} */
function hasWriteSide(value) {
  if (typeof value?.write !== 'function' || typeof value.on !== 'function') return false;
  return !value._readableState || value._writableState?.writable !== false;
}

/** @param {Partial<Iterable<unknown> & AsyncIterable<unknown>> | undefined} value */
function isIterable(value) {
  return typeof value?.[Symbol.asyncIterator] === 'function' || typeof value?.[Symbol.iterator] === 'function';
}

/** @param {MaybeStream} stream @returns {stream is { abort(): unknown }} */
function isClientRequest(stream) {
  return !!stream?.setHeader && typeof stream.abort === 'function';
}

/** @param {AnyStream} stream */
function isOutgoingMessage(stream) {
  return typeof stream._closed === 'boolean' && typeof stream.setHeader === 'function';
}

/** @param {MaybeStream} stream */
function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  const state = stream._writableState ?? stream._readableState;
  return Boolean(stream.destroyed || destroyedStreams.has(stream) || state?.destroyed);
}

/**
 * Whether `end` has been emitted.
 * @param {AnyStream} stream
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
 * @param {AnyStream} stream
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

/** @param {MaybeStream} stream */
function isReadable(stream) {
  if (Object(stream)[WEB_READABLE] !== undefined) return Boolean(Object(stream)[WEB_READABLE]);
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadSide(stream) && stream.readable && !isFullyRead(stream);
}

/** @param {MaybeStream} stream */
function isWritable(stream) {
  if (Object(stream)[WEB_WRITABLE] !== undefined) return Boolean(Object(stream)[WEB_WRITABLE]);
  if (typeof stream?.writable !== 'boolean') return null;
  if (isDestroyed(stream) || !hasWriteSide(stream) || !stream.writable || stream.writableEnded === true) return false;
  return Boolean(stream._writableState?.errored) || stream._writableState?.ended !== true;
}

/**
 * The error that a stream failed with. Old stream packages record only `true`.
 * @param {AnyStream} stream @returns {unknown}
 */
function errorOf(stream) {
  return stream._writableState?.errored || stream._readableState?.errored;
}

/** @param {MaybeStream} stream */
function isErrored(stream) {
  return Boolean(Object(stream)[WEB_ERRORED] ?? (stream?._readableState ?? stream?._writableState)?.errorEmitted);
}

/** @param {MaybeStream} stream */
function isDisturbed(stream) {
  return Boolean(Object(stream)[WEB_DISTURBED] ?? (stream?.readableDidRead || stream?.readableAborted));
}

/** @param {AnyStream} stream */
function isClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  const state = stream._writableState ?? stream._readableState;
  if (typeof state?.closed === 'boolean') return state.closed;
  return isOutgoingMessage(stream) ? stream._closed : null;
}

/** @param {AnyStream} stream */
function willEmitClose(stream) {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return isOutgoingMessage(stream) && !isClientRequest(stream);
  return Boolean(state.autoDestroy && state.emitClose) && state.closed === false;
}

module.exports = {
  destroyedStreams,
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
  webKind,
  webOutcome,
  willEmitClose,
};
