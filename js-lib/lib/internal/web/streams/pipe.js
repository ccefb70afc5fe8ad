// `pipeTo` and `pipeThrough`.
const { checkAbortSignal } = internalBinding('validate');
const { Pump } = internalBinding('web_streams');
const { invalidState, optionalBag } = require('internal/web/interface');
const { ignore, when } = require('internal/web/streams/steps');
const { checkWritable } = require('internal/web/streams/writable');

/** @typedef {{ preventAbort: boolean, preventCancel: boolean, preventClose: boolean, signal?: AbortSignal }} Options */
/** @typedef {{ error: unknown } | undefined} Failure an error may be any value, even undefined */

/** Holds both locks while a pump moves the chunks, and passes the end of either stream on to the other. */
class Pipe {
  /** @type {PromiseWithResolvers<void>} */
  result = Promise.withResolvers();
  /** @type {Disposable | undefined} */
  #abortListener;
  #outlet;
  #inlet;
  #options;
  #pump;

  /** @param {Outlet} outlet @param {Inlet} inlet @param {Options} options */
  constructor(outlet, inlet, options) {
    this.#outlet = outlet;
    this.#inlet = inlet;
    this.#options = options;
    this.#pump = new Pump(outlet, inlet);
  }

  start() {
    const outlet = this.#outlet;
    const inlet = this.#inlet;
    const { signal } = this.#options;
    const readerClosed = outlet.acquire();
    const writer = inlet.acquire();
    outlet.disturb();
    if (signal?.aborted) return this.#aborted(signal.reason);
    if (signal)
      this.#abortListener = require('internal/events/abort-listener')(signal, () => this.#aborted(signal.reason));

    this.#pump.start();
    if (outlet.state === 'errored') this.#sourceFailed(outlet.error);
    if (inlet.state === 'errored') this.#destinationFailed(inlet.error);
    if (outlet.state === 'closed') this.#sourceClosed();
    if (inlet.closing || inlet.state === 'closed') {
      this.#destinationFailed(invalidState('Destination WritableStream is closed'));
    }
    when(
      readerClosed.promise,
      () => this.#sourceClosed(),
      (error) => this.#sourceFailed(error),
    );
    when(writer.closed.promise, undefined, (error) => this.#destinationFailed(error));
  }

  /** @param {unknown} error */
  #sourceFailed(error) {
    this.#stop({ error }, this.#options.preventAbort ? undefined : () => this.#inlet.abort(error));
  }

  /** @param {unknown} error */
  #destinationFailed(error) {
    this.#stop({ error }, this.#options.preventCancel ? undefined : () => this.#outlet.cancel(error));
  }

  #sourceClosed() {
    const inlet = this.#inlet;
    const close = () => {
      if (inlet.closing || inlet.state === 'closed') return Promise.resolve();
      return inlet.state === 'errored' ? Promise.reject(inlet.error) : inlet.close();
    };
    this.#stop(undefined, this.#options.preventClose ? undefined : close);
  }

  /** @param {unknown} error */
  #aborted(error) {
    const { preventAbort, preventCancel } = this.#options;
    const endBoth = async () => {
      const endings = [];
      if (!preventAbort) endings.push(this.#inlet.state === 'writable' ? this.#inlet.abort(error) : undefined);
      if (!preventCancel) endings.push(this.#outlet.state === 'readable' ? this.#outlet.cancel(error) : undefined);
      // Node takes a microtask more for each ending, and one for the whole.
      await Promise.all(endings.map(async (ending) => await ending));
    };
    this.#stop({ error }, endBoth);
  }

  /**
   * Lets the writes finish, passes the ending on to the other stream, and unlocks both.
   * @param {Failure} failure
   * @param {(() => Promise<unknown>) | undefined} passOn
   */
  #stop(failure, passOn) {
    if (!this.#pump.stop()) return;
    const conclude = () => {
      if (!passOn) return this.#finish(failure);
      when(
        passOn(),
        () => this.#finish(failure),
        (error) => this.#finish({ error }),
      );
    };
    if (this.#inlet.state !== 'writable' || this.#inlet.closing) conclude();
    else this.#pump.afterWrites(conclude);
  }

  /** @param {Failure} failure */
  #finish(failure) {
    this.#pump.finish();
    this.#inlet.release();
    this.#outlet.release();
    this.#abortListener?.[Symbol.dispose]();
    if (failure) this.result.reject(failure.error);
    else this.result.resolve();
  }
}

/**
 * Throws, rather than rejects, if the pipe cannot start.
 * @param {Outlet} outlet
 * @param {unknown} destination
 * @param {unknown} [givenOptions]
 */
function pipe(outlet, destination, givenOptions) {
  const inlet = checkWritable(destination, 'transform.writable');
  const given = optionalBag(givenOptions, 'options');
  const options = {
    preventAbort: Boolean(given?.preventAbort),
    preventCancel: Boolean(given?.preventCancel),
    preventClose: Boolean(given?.preventClose),
    signal: checkSignal(given?.signal),
  };
  if (outlet.isLocked) throw invalidState('The ReadableStream is locked');
  if (inlet.isLocked) throw invalidState('The WritableStream is locked');
  const running = new Pipe(outlet, inlet, options);
  running.start();
  return running.result.promise;
}

/** @param {unknown} given */
function checkSignal(given) {
  const signal = /** @type {AbortSignal | undefined} */ (checkAbortSignal(given, 'options.signal'));
  // An object that only inherits from AbortSignal throws here.
  void signal?.aborted;
  return signal;
}

/**
 * A pipe whose failure shows only in the streams.
 * @param {Outlet} outlet
 * @param {unknown} destination
 * @param {unknown} [options]
 */
function pipeUnwatched(outlet, destination, options) {
  when(pipe(outlet, destination, options), undefined, ignore);
}

module.exports = { pipe, pipeUnwatched };
