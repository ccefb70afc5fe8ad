// How messages are written to a channel and cut out of its bytes.
const { Buffer } = internalBinding('buffer');

const NEWLINE = 10;
const HEADER = 4;

/** Bytes that have arrived and are not yet a whole message. */
class Backlog {
  /** @type {any[]} */
  #chunks = [];
  length = 0;

  /** @param {any} chunk */
  add(chunk) {
    if (chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.length += chunk.length;
  }

  /** @returns {any} all of them, in one buffer */
  take() {
    const bytes = this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks, this.length);
    this.#chunks = [];
    this.length = 0;
    return bytes;
  }
}

/** One JSON text a line, as Node writes them. */
class JsonLines {
  backlog = new Backlog();

  /** @param {unknown} message @returns {string} */
  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  /** @param {any} chunk @returns {unknown[]} */
  decode(chunk) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    this.backlog.add(end === 0 || end === chunk.length ? chunk : chunk.subarray(0, end));
    if (end === 0) return [];
    const lines = this.backlog.take().toString().split('\n');
    lines.pop();
    if (end < chunk.length) this.backlog.add(chunk.subarray(end));
    return lines.map((/** @type {string} */ line) => JSON.parse(line));
  }
}

/** Structured clones, each after its length. */
class Clones {
  backlog = new Backlog();
  #needed = HEADER;

  /** @param {unknown} message @returns {Uint8Array} */
  encode(message) {
    const body = require('v8').serialize(message);
    const header = Buffer.alloc(HEADER);
    header.writeUInt32BE(body.length);
    return Buffer.concat([header, body]);
  }

  /** @param {any} chunk @returns {unknown[]} */
  decode(chunk) {
    this.backlog.add(chunk);
    if (this.backlog.length < this.#needed) return [];
    const messages = [];
    let bytes = this.backlog.take();
    for (;;) {
      this.#needed = HEADER + (bytes.length < HEADER ? 0 : bytes.readUInt32BE());
      if (bytes.length < this.#needed) break;
      messages.push(require('v8').deserialize(bytes.subarray(HEADER, this.#needed)));
      bytes = bytes.subarray(this.#needed);
    }
    this.backlog.add(bytes);
    return messages;
  }
}

/** @param {string} serialization @returns {JsonLines | Clones} */
module.exports = (serialization) => (serialization === 'advanced' ? new Clones() : new JsonLines());
