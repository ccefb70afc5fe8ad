// `WebSocket`.
const { encodeUtf8 } = internalBinding('buffer');
const { isAnyArrayBuffer } = internalBinding('types');
const { blobOf, partsOf } = require('internal/buffer/blob');
const { EventTarget, defineEventHandler, dispatchTrusted } = require('internal/events/event-target');
const { defineConstants, exposeWebClass } = require('internal/shared/web-class');
const { checkCount } = require('internal/web/fetch/idl');
const { isObject } = require('internal/web/interface');
const { CloseEvent, ErrorEvent } = require('internal/web/socket/events');
const { MessageEvent } = require('internal/worker/message-event');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const ABNORMAL = 1006;
const MAX_REASON_BYTES = 123;

/** @param {unknown} given */
function toSocketUrl(given) {
  const url = URL.parse(`${given}`.trim().replace(/^http(s?):/i, 'ws$1:'));
  if (!url) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:')
    throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('hash', 'SyntaxError');
  return url;
}

/** @param {unknown} given a name, or several */
function toProtocols(given = []) {
  const names = isObject(given) && Symbol.iterator in given ? Array.from(Object(given), String) : [`${given}`];
  const areDistinct = new Set(names.map((name) => name.toLowerCase())).size === names.length;
  if (areDistinct && names.every((name) => /^[\w!#$%&'*+.^`|~-]+$/.test(name))) return names;
  throw new DOMException('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
}

class WebSocket extends EventTarget {
  #state = CONNECTING;
  #protocol = '';
  #binaryType = 'blob';
  /** @type {InstanceType<typeof import('internal/web/socket/link').Link> | undefined} */
  #link;
  #abandon;
  #url;

  /** @param {unknown} url @param {unknown} [protocols] or `{ protocols, headers }` */
  constructor(url, protocols = undefined) {
    checkCount(arguments.length, 1, 'WebSocket constructor');
    super();
    /** @type {{ protocols?: unknown, headers?: unknown, dispatcher?: unknown }} */
    const options = isObject(protocols) && !(Symbol.iterator in protocols) ? protocols : { protocols };
    if (options.dispatcher) throw internalBinding('errors').notBuilt('The dispatcher option of WebSocket');
    this.#url = toSocketUrl(url);
    this.#abandon = require('internal/web/socket/handshake').shakeHands(
      this.#url,
      toProtocols(options.protocols),
      options.headers ?? undefined,
      (socket, rest, protocol) => this.#opened(socket, rest, protocol),
      (error) => this.#closed(ABNORMAL, '', error),
    );
  }

  /** @param {Duplex} socket @param {Buffer} rest @param {string} protocol */
  #opened(socket, rest, protocol) {
    this.#link = new (require('internal/web/socket/link').Link)(socket, rest, {
      message: (data) => this.#deliver(data),
      closing: () => (this.#state = CLOSING),
      closed: (code, reason, error) => this.#closed(code, reason, error),
    });
    this.#state = OPEN;
    this.#protocol = protocol;
    dispatchTrusted(this, new Event('open'));
  }

  /** @param {string | Uint8Array} payload */
  #deliver(payload) {
    if (this.#state !== OPEN) return;
    const asBinary = (/** @type {Uint8Array} */ bytes) =>
      this.#binaryType === 'blob' ? blobOf([bytes], '') : bytes.buffer;
    const data = typeof payload === 'string' ? payload : asBinary(payload);
    dispatchTrusted(this, new MessageEvent('message', { data, origin: this.#url.origin }));
  }

  /** @param {number} code @param {string} reason @param {Error} [error] */
  #closed(code, reason, error) {
    if (this.#state === CLOSED) return;
    this.#state = CLOSED;
    // Node's error has no message.
    if (error) dispatchTrusted(this, new ErrorEvent(new TypeError(undefined, { cause: error })));
    dispatchTrusted(this, new CloseEvent('close', { wasClean: !error, code, reason }));
  }

  /** @param {unknown} [givenCode] @param {unknown} [givenReason] */
  close(givenCode = undefined, givenReason = '') {
    const reason = `${givenReason}`;
    const code = givenCode === undefined ? (reason ? 1000 : undefined) : Math.round(Number(givenCode));
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) {
      throw new DOMException('invalid code', 'InvalidAccessError');
    }
    const size = Buffer.byteLength(reason);
    if (size > MAX_REASON_BYTES) {
      throw new DOMException(`Reason must be less than ${MAX_REASON_BYTES} bytes; received ${size}`, 'SyntaxError');
    }
    if (this.#state >= CLOSING) return;
    this.#state = CLOSING;
    if (this.#link) return this.#link.close(code, reason);
    this.#abandon();
    this.#closed(ABNORMAL, '', new TypeError('Connection was closed before it was established.'));
  }

  /** @param {unknown} data */
  send(data) {
    checkCount(arguments.length, 1, 'WebSocket.send');
    if (this.#state === CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    const link = this.#link;
    if (this.#state !== OPEN || !link) return;
    if (ArrayBuffer.isView(data)) link.send(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), false);
    else if (isAnyArrayBuffer(data)) link.send(new Uint8Array(data), false);
    else if (partsOf(data)) link.sendBlob(Object(data));
    else link.send(encodeUtf8(`${data}`), true);
  }

  get readyState() {
    return this.#state;
  }

  get bufferedAmount() {
    return this.#link?.buffered ?? 0;
  }

  get url() {
    return this.#url.href;
  }

  /** None is ever offered. */
  get extensions() {
    return '';
  }

  get protocol() {
    return this.#protocol;
  }

  get binaryType() {
    return this.#binaryType;
  }

  set binaryType(type) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }
}

for (const type of ['open', 'error', 'close', 'message']) defineEventHandler(WebSocket.prototype, type);
exposeWebClass(WebSocket, STATES);
defineConstants(WebSocket.prototype, STATES);

module.exports = { WebSocket };
