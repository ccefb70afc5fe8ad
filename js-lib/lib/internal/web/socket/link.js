// An open WebSocket connection: messages both ways, pings, and the closing handshake.
const { composeFrame, newFrameReader } = internalBinding('fetch');
const { randomFillSync } = require('crypto');
const Fifo = require('internal/shared/fifo');

const TEXT = 1;
const BINARY = 2;
const CLOSE = 8;
const PING = 9;
const PONG = 10;
const NO_STATUS = 1005;
const ABNORMAL = 1006;

/**
 * @typedef {object} Owner
 * @property {(data: string | Uint8Array) => void} message
 * @property {() => void} closing
 * @property {(code: number, reason: string, error?: Error) => void} closed with an error unless it was clean
 */

/** Random masks, drawn many at a time. */
const keys = new Uint32Array(1024);
let keysLeft = 0;

function nextKey() {
  if (keysLeft === 0) {
    randomFillSync(keys);
    keysLeft = keys.length;
  }
  return keys[--keysLeft];
}

/** @param {number} code */
function isCloseCode(code) {
  return (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code <= 4999);
}

class Link {
  /** The bytes of messages that have not been handed to the system. */
  buffered = 0;
  #reader = newFrameReader();
  /** What waits behind a Blob that is being read, with that Blob first. @type {Fifo<() => void | Promise<void>>} */
  #waiting = new Fifo();
  #hasSentClose = false;
  /** What the server's close frame said. @type {{ code: number, reason: string } | undefined} */
  #farewell;
  /** @type {Error | undefined} */
  #error;
  #socket;
  #owner;

  /** @param {Duplex} socket @param {Buffer} rest what came behind the handshake @param {Owner} owner */
  constructor(socket, rest, owner) {
    this.#socket = socket;
    this.#owner = owner;
    const receive = (/** @type {Buffer} */ chunk) => this.#farewell || this.#error || this.#reader.feed(chunk, this);
    socket.on('data', receive).on('close', () => this.#closed());
    socket.on('error', (/** @type {Error} */ error) => (this.#error ??= error));
    if (rest.length > 0) process.nextTick(receive, rest);
  }

  /** @param {number} opcode @param {Uint8Array} payload @param {() => void} [written] */
  #write(opcode, payload, written) {
    if (this.#socket.writable) this.#socket.write(composeFrame(opcode, payload, nextKey()), written);
  }

  /** @param {Uint8Array} bytes @param {boolean} isText */
  send(bytes, isText) {
    const { length } = bytes;
    const payload = this.#waiting.size > 0 ? bytes.slice() : bytes;
    this.buffered += length;
    this.#inOrder(() => this.#write(isText ? TEXT : BINARY, payload, () => (this.buffered -= length)));
  }

  /** @param {{ size: number, bytes(): Promise<Uint8Array> }} blob */
  sendBlob(blob) {
    this.buffered += blob.size;
    const write = async () => this.#write(BINARY, await blob.bytes(), () => (this.buffered -= blob.size));
    this.#waiting.push(write);
    if (this.#waiting.size === 1) this.#drain().catch((error) => this.onViolation(1011, error.message));
  }

  /** @param {() => void} write */
  #inOrder(write) {
    if (this.#waiting.size > 0) this.#waiting.push(write);
    else write();
  }

  async #drain() {
    for (; this.#waiting.size > 0; this.#waiting.shift()) await this.#waiting.peek()();
  }

  /** @param {number | undefined} code @param {string} [reason] */
  close(code, reason = '') {
    this.#inOrder(() => this.#sendClose(code, reason));
  }

  /** @param {number | undefined} code @param {string} reason */
  #sendClose(code, reason) {
    if (this.#hasSentClose) return;
    this.#hasSentClose = true;
    this.#write(
      CLOSE,
      Buffer.concat(code === undefined ? [] : [Buffer.of(code >> 8, code & 0xff), Buffer.from(reason)]),
    );
  }

  /** @param {number} opcode @param {string | Uint8Array} payload text comes as a string */
  onMessage(opcode, payload) {
    if (this.#farewell || this.#error) return;
    if (typeof payload === 'string' || opcode === BINARY) this.#owner.message(payload);
    else if (opcode === PING) this.#write(PONG, payload);
    else if (opcode === CLOSE) this.#receiveClose(payload);
  }

  /** @param {Uint8Array} payload */
  #receiveClose(payload) {
    const code = payload.length < 2 ? undefined : (payload[0] << 8) | payload[1];
    const reason = Buffer.from(payload.subarray(2));
    if (payload.length === 1) return this.onViolation(1002, 'Received close frame with a 1-byte body.');
    if (code !== undefined && !isCloseCode(code)) return this.onViolation(1002, 'Invalid status code');
    if (!require('buffer').isUtf8(reason)) return this.onViolation(1007, 'Invalid UTF-8');
    this.#farewell = { code: code ?? NO_STATUS, reason: reason.toString() };
    this.#sendClose(code, '');
    this.#owner.closing();
  }

  /** @param {number} code @param {string} reason */
  onViolation(code, reason) {
    if (this.#farewell || this.#error) return;
    this.#error = new TypeError(reason);
    this.#sendClose(code, reason);
    this.#owner.closing();
    this.#socket.destroy();
  }

  #closed() {
    if (this.#farewell) this.#owner.closed(this.#farewell.code, this.#farewell.reason);
    else this.#owner.closed(ABNORMAL, '', this.#error ?? new TypeError('The connection closed without a close frame'));
  }
}

module.exports = { Link };
