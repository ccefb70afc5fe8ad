// `fetch`: from a request, through any redirects, to a response whose body may still be arriving.
const { diagnosticsActive } = internalBinding('events');
const { Body } = require('internal/web/fetch/body');
const { Download } = require('internal/web/fetch/download');
const { Exchange } = require('internal/web/fetch/exchange');
const BLOCKED_PORTS = require('internal/web/fetch/ports');
const { DEFAULTS, readRequest } = require('internal/web/fetch/request');
const { Response, forbidsBody, isRedirect } = require('internal/web/fetch/response');
const { INTERNAL } = require('internal/web/interface');
const examination = internalBinding('examination');

/** Where the `undici` package's `setGlobalDispatcher` leaves its argument. */
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1');

const policies = () => require('internal/web/fetch/policies');

/**
 * Closes the connection of a body that can no longer be read.
 * @type {FinalizationRegistry<InstanceType<typeof Download>>}
 */
const unread = new FinalizationRegistry((download) => download.abandon());

/** @type {Probe<{ download?: InstanceType<typeof Download>, isOver?: boolean }>} */
const examineChart = ({ download, isOver }) => download?.examine() ?? (isOver ? 'over' : { trouble: 'unanswered', name: 'fetch' });

/** One request of a call of `fetch`: the first, or one that follows a redirect. @implements {Receiver} */
class Fetch {
  /** Until the response is handed over. @type {PromiseWithResolvers<InstanceType<typeof Response>> | undefined} */
  #result;
  /** @type {Flow | undefined} */
  #flow;
  /** Takes the body. @type {BodySink | undefined} */
  #sink;
  /**
   * Until it first holds up the connection, from when it is watched for being collected.
   * @type {FetchBody | undefined}
   */
  #body;
  /** @type {Disposable | undefined} */
  #abortListener;
  /** Kept only for `minode doctor`, and with no way back to the body. @type {{ download?: InstanceType<typeof Download>, isOver?: boolean } | undefined} */
  #chart;
  #request;
  #redirects;

  /**
   * @param {RequestState} request @param {PromiseWithResolvers<InstanceType<typeof Response>>} result
   * @param {number} redirects
   */
  constructor(request, result, redirects) {
    this.#request = request;
    this.#result = result;
    this.#redirects = redirects;
  }

  start() {
    const { body, signal } = this.#request;
    if (signal?.aborted) {
      body?.outlet?.cancel(signal.reason).catch(() => {});
      return this.#fail(signal.reason);
    }
    if (signal)
      this.#abortListener = require('internal/events/abort-listener')(signal, () => this.#stop(signal.reason));
    if (examination.isObserving) examination.watch((this.#chart = {}), examineChart);
    this.#send();
  }

  #send() {
    try {
      const request = this.#request;
      const { protocol, port } = request.url;
      if (protocol !== 'http:' && protocol !== 'https:') {
        const { status, statusText, headers, body } = require('internal/web/fetch/local').fetchLocal(request);
        this.#abortListener?.[Symbol.dispose]();
        return this.#respond(status, statusText, headers, request.method === 'HEAD' ? null : body);
      }
      if (BLOCKED_PORTS.has(port)) throw new Error('bad port');
      const { method, url, body, signal, settings } = request;
      const sent = { method, url, headers: request.headers.copy(), body, signal, settings };
      sent.headers.addDefaults(
        settings.mode,
        protocol === 'https:',
        settings === DEFAULTS ? undefined : policies().referrerOf(request),
      );
      if (settings !== DEFAULTS) policies().addCacheHeaders(settings.cache, sent.headers);
      const dispatcher = settings.dispatcher ?? Reflect.get(globalThis, GLOBAL_DISPATCHER);
      const Kind = diagnosticsActive() ? require('internal/web/fetch/observed').ObservedExchange : Exchange;
      this.#flow = dispatcher
        ? require('internal/web/fetch/dispatcher').dispatch(dispatcher, sent, this)
        : new Kind(sent, this);
    } catch (error) {
      this.onError(error);
    }
  }

  /** @param {number} status @param {string} statusText @param {HeaderList} headers */
  onHead(status, statusText, headers) {
    const { method, settings, signal } = this.#request;
    const flow = /** @type {Flow} */ (this.#flow);
    try {
      if (status === 407) throw new Error('the proxy asks for authentication');
      if (isRedirect(status) && settings.redirect === 'error') throw new Error('unexpected redirect');
      const location = isRedirect(status) && settings.redirect === 'follow' ? headers.get('location') : null;
      if (location !== null) return this.#follow(status, location);
      if (method === 'HEAD' || forbidsBody(status)) return this.#respond(status, statusText, headers, null);

      const coding = headers.get('content-encoding');
      const stages = coding === null ? undefined : require('internal/web/fetch/decoding').stagesFor(coding, flow);
      const last = stages?.at(-1);
      const download = new Download(last ?? flow, signal);
      if (this.#chart) this.#chart.download = download;
      if (last) last.sink = download;
      this.#sink = stages?.[0] ?? download;
      const body = new Body(undefined, download);
      this.#body = body;
      this.#respond(status, statusText, headers, body);
    } catch (error) {
      this.onError(error);
      flow.abort(error);
    }
  }

  /** @param {number} status @param {string} location */
  #follow(status, location) {
    const next = policies().redirected(this.#request, status, location, this.#redirects);
    if (this.#result) new Fetch(next, this.#result, this.#redirects + 1).start();
    this.#result = undefined;
    // A body that came with the head has ended by then, and the connection is kept.
    queueMicrotask(() => this.#stop(undefined));
  }

  /**
   * @param {number} status @param {string} statusText @param {HeaderList} headers
   * @param {InstanceType<typeof Body> | null} body
   */
  #respond(status, statusText, headers, body) {
    const { url, settings } = this.#request;
    /** @type {ResponseState} */
    const state = {
      status,
      statusText,
      headers,
      body,
      type: 'basic',
      url,
      redirected: this.#redirects > 0,
      isFrozen: true,
    };
    const result = this.#result;
    this.#result = undefined;
    result?.resolve(settings.integrity ? verified(state, settings.integrity) : new Response(INTERNAL, state));
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    if (this.#sink?.push(chunk) !== false) return true;
    if (this.#body?.download) unread.register(this.#body, this.#body.download);
    this.#body = undefined;
    return false;
  }

  onEnd() {
    if (this.#chart) this.#chart.isOver = true;
    this.#abortListener?.[Symbol.dispose]();
    this.#sink?.end();
  }

  /** @param {unknown} cause */
  onError(cause) {
    this.#fail(new TypeError(this.#result ? 'fetch failed' : 'terminated', { cause }));
  }

  /** @param {unknown} error */
  #fail(error) {
    const sink = this.#sink;
    if (this.#chart) this.#chart.isOver = true;
    this.#abortListener?.[Symbol.dispose]();
    this.#result?.reject(error);
    this.#result = this.#sink = undefined;
    sink?.fail(error);
  }

  /** @param {unknown} reason */
  #stop(reason) {
    this.#fail(reason);
    this.#flow?.abort(reason);
  }
}

/**
 * The response, once all of its body has come and has the digest that was asked for.
 * @param {ResponseState} state @param {string} integrity
 */
async function verified(state, integrity) {
  const bytes = await state.body?.readAll((all) => all, state.headers);
  if (!bytes || !policies().hasIntegrity(bytes, integrity)) {
    throw new TypeError('fetch failed', { cause: new Error('integrity mismatch') });
  }
  return new Response(INTERNAL, { ...state, body: new Body(bytes) });
}

/** @param {unknown} input @param {unknown} [init] */
function fetch(input, init = undefined) {
  /** @type {PromiseWithResolvers<InstanceType<typeof Response>>} */
  const result = Promise.withResolvers();
  try {
    new Fetch(readRequest(input, init), result, 0).start();
  } catch (error) {
    result.reject(error);
  }
  return result.promise;
}

module.exports = { fetch };
