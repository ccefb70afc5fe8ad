const { currentFrame, swapFrame } = internalBinding('async_context');
const { abortError, invalidArgType, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkFunction, checkObject } = internalBinding('validate');
const Subscriptions = require('internal/shared/subscriptions');
const status = require('internal/stream/status');

/** Waits until the wanted sides of a stream are done, or until it fails or closes early. */
class Watch {
  subscriptions = new Subscriptions();
  frame = currentFrame();
  /** @type {Disposable | undefined} */
  abortListener;

  /**
   * @param {AnyStream} stream @param {FinishedOptions} options
   * @param {Function | undefined} callback cleared once it is no longer to be called
   */
  constructor(stream, options, callback) {
    const canRead = status.hasReadSide(stream);
    const canWrite = status.hasWriteSide(stream);
    this.stream = stream;
    this.callback = callback;
    this.wantsRead = options.readable ?? canRead;
    this.wantsWrite = options.writable ?? canWrite;
    this.readDone = Boolean(status.isFullyRead(stream, true));
    this.writeDone = Boolean(status.isFullyWritten(stream, true));
    // A stream closes only when all its sides are done, so `close` is no use for waiting on fewer.
    this.awaitsClose = status.willEmitClose(stream) && canRead === this.wantsRead && canWrite === this.wantsWrite;
  }

  /** @param {...unknown} outcome nothing, or the error */
  settle(...outcome) {
    const { callback } = this;
    if (!callback) return;
    this.callback = undefined;
    this.abortListener?.[Symbol.dispose]();
    const outer = swapFrame(this.frame);
    try {
      callback.apply(this.stream, outcome);
    } finally {
      swapFrame(outer);
    }
  }

  cancel() {
    this.callback = undefined;
    this.abortListener?.[Symbol.dispose]();
    this.subscriptions.clear();
  }

  /** @param {boolean | undefined} otherIsOpen @param {boolean} otherIsWanted @param {boolean} otherIsDone */
  sideDone(otherIsOpen, otherIsWanted, otherIsDone) {
    // A stream that is destroyed before it ends has its own idea of when to close.
    if (this.stream.destroyed) this.awaitsClose = false;
    if (this.awaitsClose && (!otherIsOpen || otherIsWanted)) return;
    if (!otherIsWanted || otherIsDone) this.settle();
  }

  ended() {
    this.readDone = true;
    this.sideDone(this.stream.writable, this.wantsWrite, this.writeDone);
  }

  finished() {
    this.writeDone = true;
    this.sideDone(this.stream.readable, this.wantsRead, this.readDone);
  }

  wasCutShort() {
    const { stream } = this;
    const canPause = typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const unread = this.wantsRead && !this.readDone && canPause && status.hasReadSide(stream);
    if (unread && !status.isFullyRead(stream, true)) return true;
    return this.wantsWrite && !this.writeDone && !status.isFullyWritten(stream, true);
  }

  /** @param {boolean} mustBeComplete */
  failure(mustBeComplete) {
    const error = status.errorOf(this.stream);
    if (error && error !== true) return error;
    return mustBeComplete && this.wasCutShort() ? nodeError('ERR_STREAM_PREMATURE_CLOSE') : undefined;
  }

  /** @param {unknown} error */
  conclude(error) {
    if (error) this.settle(error);
    else this.settle();
  }

  /** @param {boolean} handlesErrors */
  listen(handlesErrors) {
    const { stream, subscriptions } = this;
    const onFinish = () => this.finished();
    const onClose = () => this.callback && this.conclude(this.failure(true));
    if (status.isClientRequest(stream)) {
      const watchRequest = () => stream.req && subscriptions.on(stream.req, 'finish', onFinish);
      subscriptions.on(stream, 'complete', onFinish);
      if (!this.awaitsClose) subscriptions.on(stream, 'abort', onClose);
      if (stream.req) watchRequest();
      else subscriptions.on(stream, 'request', watchRequest);
    } else if (this.wantsWrite && !stream._writableState) {
      // The oldest streams emit no `finish`: they only stop being writable.
      const checkWritable = () => stream.writable || onFinish();
      subscriptions.on(stream, 'end', checkWritable);
      subscriptions.on(stream, 'close', checkWritable);
    }
    if (!this.awaitsClose && typeof stream.aborted === 'boolean') subscriptions.on(stream, 'aborted', onClose);
    subscriptions.on(stream, 'end', () => this.ended());
    subscriptions.on(stream, 'finish', onFinish);
    if (handlesErrors) subscriptions.on(stream, 'error', (/** @type {unknown} */ error) => this.settle(error));
    subscriptions.on(stream, 'close', onClose);
  }

  /** Whether the events to wait for have all been emitted, on a stream that has not closed. */
  isAlreadyOver() {
    const { stream, awaitsClose } = this;
    if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return !awaitsClose;
    if (!this.wantsRead && (!awaitsClose || status.isReadable(stream)) && !stream._writableState?.pendingcb) {
      if (this.writeDone || status.isWritable(stream) === false) return true;
    }
    if (!this.wantsWrite && (!awaitsClose || status.isWritable(stream))) {
      if (this.readDone || status.isReadable(stream) === false) return true;
    }
    return Boolean(stream._readableState && stream.req && stream.aborted);
  }

  /** @param {AbortSignal} signal */
  obey(signal) {
    this.abortListener = require('internal/events/abort-listener')(signal, () => {
      this.subscriptions.clear();
      this.settle(abortError(signal.reason));
    });
  }
}

/** @param {unknown} stream @param {Promise<void>} outcome @param {AbortSignal | undefined} signal @param {Function} callback */
function watchWeb(stream, outcome, signal, callback) {
  let isWanted = true;
  const cancel = () => {
    isWanted = false;
    listener?.[Symbol.dispose]();
  };
  const settle = (/** @type {unknown} */ error) => {
    if (!isWanted) return;
    cancel();
    callback.call(stream, error);
  };
  const settleLater = (/** @type {unknown} */ error) => process.nextTick(settle, error);
  const listener = signal && require('internal/events/abort-listener')(signal, () => settle(abortError(signal.reason)));
  outcome.then(settleLater, settleLater);
  return cancel;
}

/**
 * Calls back when `stream` has nothing more to give or take.
 * @param {AnyStream} stream @param {FinishedOptions | Function | null | undefined} given
 * @param {Function} [last] the callback, unless that is `given`
 * @returns {() => void} removes the listeners, which otherwise stay to absorb late errors
 */
function finished(stream, given, last) {
  /** @type {FinishedOptions} */
  const options = arguments.length === 2 ? {} : Object(checkObject(given ?? {}, 'options'));
  const callback = checkFunction(arguments.length === 2 ? given : last, 'callback');
  const signal = checkAbortSignal(options.signal, 'options.signal');
  if (!status.isNodeStream(stream)) {
    const outcome = status.webOutcome(stream);
    if (outcome) return watchWeb(stream, outcome, signal, callback);
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }

  const watch = new Watch(stream, options, callback);
  const concludeLater = (/** @type {unknown} */ error) => process.nextTick(() => watch.conclude(error));
  const closed = Boolean(status.isClosed(stream));
  if (closed || watch.isAlreadyOver()) {
    if (options.error !== false) watch.subscriptions.on(stream, 'error', () => {});
    concludeLater(watch.failure(closed));
  } else if (signal?.aborted) {
    concludeLater(abortError(signal.reason));
  } else {
    watch.listen(options.error !== false);
    if (signal) watch.obey(signal);
  }
  return () => watch.cancel();
}

Object.defineProperty(finished, Symbol.for('nodejs.util.promisify.custom'), {
  get: () => require('stream/promises').finished,
});

module.exports = finished;
