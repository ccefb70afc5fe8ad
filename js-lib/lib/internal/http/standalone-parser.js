// `HTTPParser`, with which libraries such as msw read what is written to a socket of their own. `http` does not use it.

const binding = internalBinding('http');
const { notBuilt } = internalBinding('errors');

const SLOTS = { kOnMessageBegin: 0, kOnHeaders: 1, kOnHeadersComplete: 2, kOnBody: 3, kOnMessageComplete: 4, kOnExecute: 5, kOnTimeout: 6 };
const KINDS = { REQUEST: 1, RESPONSE: 2, kLenientNone: 0, kLenientAll: 1023 };
/** By the numbers that the callback for a head is given. */
const METHODS = (
  'DELETE GET HEAD POST PUT CONNECT OPTIONS TRACE COPY LOCK MKCOL MOVE PROPFIND PROPPATCH SEARCH UNLOCK BIND REBIND ' +
  'UNBIND ACL REPORT MKACTIVITY CHECKOUT MERGE M-SEARCH NOTIFY SUBSCRIBE UNSUBSCRIBE PATCH PURGE MKCALENDAR LINK ' +
  'UNLINK SOURCE QUERY'
).split(' ');
/** What the callback for a head returns to say that no body follows, or that the rest is another protocol. */
const [SKIP_BODY, UPGRADE] = [1, 2];

class HTTPParser {
  /** @type {StandaloneReader | undefined} */
  #reader;
  #leavesHttp = false;
  /** @type {Error | undefined} */
  #fault;
  /** @type {Uint8Array} */
  #chunk = Buffer.alloc(0);

  /** @type {StandaloneListener} */
  #listener = {
    onHead: ({ method, status, text, major, minor, upgrade, keepAlive }, headers) => {
      const line = method ? [METHODS.indexOf(method), text, undefined, undefined] : [undefined, undefined, status, text];
      this.#call(SLOTS.kOnMessageBegin);
      const answer = this.#call(SLOTS.kOnHeadersComplete, major, minor, headers, ...line, upgrade, keepAlive);
      this.#leavesHttp = upgrade || answer === UPGRADE;
      if (this.#leavesHttp || answer === SKIP_BODY) this.#reader?.skipBody();
      return true;
    },
    onBody: (piece) => (this.#call(SLOTS.kOnBody, piece), true),
    onEnd: (trailers) => {
      if (trailers.length > 0) this.#call(SLOTS.kOnHeaders, trailers, '');
      this.#call(SLOTS.kOnMessageComplete);
      return !this.#leavesHttp;
    },
    onFault: (code, reason) => {
      this.#fault = Object.assign(new Error('Parse Error'), { code, reason });
      return false;
    },
  };

  /** @param {number} slot @param {...unknown} args @returns {unknown} */
  #call(slot, ...args) {
    return /** @type {Function | undefined} */ (Reflect.get(this, slot))?.apply(this, args);
  }

  /** @param {number} kind @param {object} _resource @param {number} [maxHeaderSize] @param {number} [leniency] */
  initialize(kind, _resource, maxHeaderSize, leniency) {
    this.#reader = binding.createReader(kind === KINDS.REQUEST, maxHeaderSize || require('http').maxHeaderSize, Boolean(leniency));
    this.#fault = undefined;
  }

  /** Gives the number of bytes read, or the error. @param {Uint8Array} chunk */
  execute(chunk) {
    this.#chunk = chunk;
    const bytesParsed = this.#reader?.feed(chunk, this.#listener) ?? 0;
    return this.#fault ? Object.assign(this.#fault, { bytesParsed }) : bytesParsed;
  }

  finish() {
    this.#reader?.finish(this.#listener);
    return this.#fault;
  }

  getCurrentBuffer() {
    return Buffer.from(this.#chunk);
  }

  close() {
    this.#reader = undefined;
  }

  consume() {
    throw notBuilt('HTTPParser.consume');
  }

  // It is in no pool or list, and has consumed no socket.
  free() {}
  remove() {}
  unconsume() {}
}

module.exports = { HTTPParser: Object.assign(HTTPParser, KINDS, SLOTS), methods: METHODS };
