// How messages are written to a channel and cut out of its bytes.
const { StringDecoder } = require('string_decoder');
const { Buffer } = internalBinding('buffer');

const HEADER = 4;

/** One JSON text a line, as Node writes them. */
class JsonLines {
  #decoder = new StringDecoder();
  #unfinished = '';

  /** @param {unknown} message @returns {string} */
  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  /** @param {Buffer} chunk @param {(message: unknown) => void} receive */
  decode(chunk, receive) {
    const text = this.#decoder.write(chunk);
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      const line = this.#unfinished + text.slice(start, end);
      this.#unfinished = '';
      start = end + 1;
      receive(JSON.parse(line));
    }
    if (start < text.length) this.#unfinished += text.slice(start);
  }
}

/** Structured clones, each after its length. */
class Clones {
  /** Joined only once they hold what is needed. @type {Buffer[]} */
  #chunks = [];
  #length = 0;
  #needed = HEADER;

  /** @param {unknown} message @returns {Uint8Array} */
  encode(message) {
    const body = require('v8').serialize(message);
    const header = Buffer.alloc(HEADER);
    header.writeUInt32BE(body.length);
    return Buffer.concat([header, body]);
  }

  /** @param {Buffer} chunk @param {(message: unknown) => void} receive */
  decode(chunk, receive) {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < this.#needed) return;
    let bytes = Buffer.concat(this.#chunks, this.#length);
    for (;;) {
      this.#needed = HEADER + (bytes.length < HEADER ? 0 : bytes.readUInt32BE());
      if (bytes.length < this.#needed) break;
      receive(require('v8').deserialize(bytes.subarray(HEADER, this.#needed)));
      bytes = bytes.subarray(this.#needed);
    }
    this.#chunks = [bytes];
    this.#length = bytes.length;
  }
}

/** @param {string} serialization */
module.exports = (serialization) => (serialization === 'advanced' ? new Clones() : new JsonLines());
