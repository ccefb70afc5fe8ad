// One request on one connection.
const { composeRequest } = internalBinding('fetch');
const { isUint8Array } = internalBinding('types');
const { Connection } = require('internal/web/fetch/connection');

/** A length that says that the body is sent in chunks. */
const CHUNKED = -1;
/** These say `content-length: 0` when they have no body. */
const METHODS_WITH_BODIES = ['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH'];

const failures = () => require('internal/web/fetch/failures');
const wrongLength = () => failures().requestLength('Request body length does not match content-length header');

/** @param {RequestState} request */
function lengthOf({ method, headers, body }) {
  if (!body) return method !== 'GET' && METHODS_WITH_BODIES.includes(method) ? 0 : undefined;
  const known = isUint8Array(body.content) ? body.content.length : body.content?.size;
  const declared = headers.get('content-length');
  if (declared === null) return known ?? CHUNKED;
  if (!/^\d+$/.test(declared)) throw failures().invalidArgument('invalid content-length header');
  if (known !== undefined && known !== Number(declared)) throw wrongLength();
  return Number(declared);
}

/** @param {string} href */
function hasEmptyQuery(href) {
  return href.includes('?') && href.split('#', 1)[0].endsWith('?');
}

/** @implements {Flow} */
class Exchange {
  /** Set while the exchange has it. @type {InstanceType<typeof Connection> | undefined} */
  connection;
  /** The body is still being read and written. */
  isSending = false;
  isAborted = false;
  /** The rest of the request, if it is not all in `head`. @type {Outlet | undefined} */
  #upload;
  #length;

  /** Throws for a request that cannot be sent. @param {RequestState} request @param {Receiver} receiver */
  constructor(request, receiver) {
    const { method, url, headers, body } = request;
    this.method = method;
    this.receiver = receiver;
    this.isLast = method === 'HEAD' || headers.get('connection')?.toLowerCase() === 'close';
    this.#length = lengthOf(request);
    if (headers.has('expect')) throw failures().notSupported('expect header not supported');
    const bytes = isUint8Array(body?.content) ? body.content : undefined;
    const start = `${method} ${url.pathname}${url.search || (hasEmptyQuery(url.href) ? '?' : '')}`;
    const persistence = receiver.onUpgrade ? 'upgrade' : this.isLast ? 'close' : 'keep-alive';
    try {
      this.head = composeRequest(start, url.host, headers, persistence, this.#length, bytes);
    } catch (error) {
      throw failures().invalidArgument(/** @type {Error} */ (error).message);
    }
    if (body && !bytes) this.#upload = body.openForSending();
    Connection.assign(url, this);
  }

  /** @param {Duplex} socket */
  send(socket) {
    socket.write(this.head);
    if (!this.#upload) return;
    this.isSending = true;
    this.#sendBody(socket, this.#upload).catch((error) => this.connection?.fail(error));
  }

  /** @param {Duplex} socket @param {Outlet} upload */
  async #sendBody(socket, upload) {
    const isChunked = this.#length === CHUNKED;
    let left = isChunked ? Infinity : Number(this.#length);
    for (let step; !(step = await upload.nextResult()).done && this.connection;) {
      const chunk = typeof step.value === 'string' ? Buffer.from(step.value) : step.value;
      if (!isUint8Array(chunk)) throw new TypeError('Received non-Uint8Array chunk');
      if ((left -= chunk.length) < 0) throw wrongLength();
      if (chunk.length === 0) continue;
      socket.cork();
      if (isChunked) socket.write(`${chunk.length.toString(16)}\r\n`);
      socket.write(chunk);
      if (isChunked) socket.write('\r\n');
      socket.uncork();
      if (socket.writableNeedDrain) await new Promise((resolve) => socket.once('drain', resolve));
    }
    if (!this.connection) return;
    if (isChunked) socket.write('0\r\n\r\n');
    else if (left > 0) throw wrongLength();
    this.sent();
  }

  sent() {
    this.isSending = false;
  }

  /** Tells the body's source that no more of it is wanted. @param {unknown} reason */
  stopSending(reason) {
    this.#upload?.cancel(reason).catch(() => {});
  }

  /** @param {unknown} error */
  fail(error) {
    this.connection = undefined;
    this.stopSending(error);
    this.receiver.onError(error);
  }

  resume() {
    this.connection?.socket.resume();
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.isAborted = true;
    if (this.connection) this.connection.fail(reason);
    else this.stopSending(reason);
  }
}

module.exports = { Exchange };
