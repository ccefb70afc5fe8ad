// An exchange that reports itself on the `undici:*` diagnostics channels, through which tracers follow `fetch`.
const { channel } = require('diagnostics_channel');
const { Exchange } = require('internal/web/fetch/exchange');

/** @param {string} name @param {object} message */
const publish = (name, message) => channel(`undici:${name}`).publish(message);

/** What subscribers see of a request. Until `create` has been published, they can add to its headers. */
class Request {
  completed = false;
  #list;

  /** @param {RequestState} state */
  constructor({ url, method, headers }) {
    this.origin = url.origin;
    this.method = method;
    this.path = url.pathname + url.search;
    this.headers = headers.spelled();
    this.#list = headers;
  }

  /** @param {string} name @param {unknown} value */
  addHeader(name, value) {
    this.#list.append(name, value);
    this.headers.push(name, `${value}`);
    return this;
  }
}

/** @param {Request} request @param {Receiver} receiver @returns {Receiver} */
function reporting(request, receiver) {
  return {
    onHead(statusCode, statusText, list) {
      const headers = list.spelled().map((item) => Buffer.from(item, 'latin1'));
      publish('request:headers', { request, response: { statusCode, headers, statusText } });
      receiver.onHead(statusCode, statusText, list);
    },
    onBody(chunk) {
      publish('request:bodyChunkReceived', { request, chunk: Buffer.from(chunk) });
      return receiver.onBody(chunk);
    },
    onEnd() {
      request.completed = true;
      publish('request:trailers', { request, trailers: [] });
      receiver.onEnd();
    },
    onError(error) {
      publish('request:error', { request, error });
      receiver.onError(error);
    },
  };
}

class ObservedExchange extends Exchange {
  #request;

  /** @param {RequestState} state @param {Receiver} receiver */
  constructor(state, receiver) {
    const request = new Request(state);
    publish('request:create', { request });
    try {
      super(state, reporting(request, receiver));
    } catch (error) {
      publish('request:error', { request, error });
      throw error;
    }
    this.#request = request;
  }

  /** @override @param {Duplex} socket */
  send(socket) {
    const text = this.head.toString('latin1', 0, this.head.indexOf('\r\n\r\n') + 2);
    const headers = text.replace(/^(content-length|transfer-encoding): .*\r\n/m, '');
    publish('client:sendHeaders', { request: this.#request, headers, socket });
    super.send(socket);
    if (!this.isSending) this.sent();
  }

  /** @override */
  sent() {
    super.sent();
    publish('request:bodySent', { request: this.#request });
  }
}

module.exports = { ObservedExchange };
