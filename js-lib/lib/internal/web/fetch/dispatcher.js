// Sending through a dispatcher of the `undici` package, such as a proxy or a mock, as Node's `fetch` does when given
// one.
const { isUint8Array } = internalBinding('types');
const { toHeaderList, toRecord } = require('internal/web/fetch/headers');

/** @param {Dispatcher} dispatcher @param {RequestState} request @param {Receiver} receiver @returns {Flow} */
function dispatch(dispatcher, { method, url, headers, body }, receiver) {
  /** @type {{ reason: unknown } | undefined} */
  let aborted;
  /** @type {Flow} */
  const flow = { resume() {}, abort: (reason) => void (aborted = { reason }) };
  const handler = {
    onConnect(/** @type {Flow['abort']} */ abort) {
      if (aborted) abort(aborted.reason);
      flow.abort = abort;
    },
    /** @param {number} status @param {Buffer[]} raw @param {() => void} resume @param {string} statusText */
    onHeaders(status, raw, resume, statusText) {
      if (status < 200) return true;
      flow.resume = resume;
      const list = toHeaderList(undefined);
      for (let index = 0; index < raw.length; index += 2) {
        const name = raw[index].toString('latin1').toLowerCase();
        for (const value of [raw[index + 1]].flat()) list.append(name, value.toString('latin1'));
      }
      receiver.onHead(status, statusText ?? '', list);
      return true;
    },
    onData: (/** @type {Buffer} */ chunk) => chunk.length === 0 || receiver.onBody(new Uint8Array(chunk)),
    onComplete: () => receiver.onEnd(),
    onError: (/** @type {unknown} */ error) => receiver.onError(error),
  };
  let payload = null;
  if (isUint8Array(body?.content)) {
    const bytes = Buffer.from(body.content);
    payload = dispatcher.isMockActive ? bytes.toString() : bytes;
  } else if (body) {
    payload = require('internal/web/streams/readable')
      .streamOf((body.content ? body.clone() : body).open())
      .values();
  }
  const options = {
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers: toRecord(headers),
    body: payload,
  };
  // The caller has the flow before the dispatcher can answer.
  queueMicrotask(() => {
    try {
      dispatcher.dispatch({ ...options, maxRedirections: 0 }, handler);
    } catch (error) {
      receiver.onError(error);
    }
  });
  return flow;
}

module.exports = { dispatch };
