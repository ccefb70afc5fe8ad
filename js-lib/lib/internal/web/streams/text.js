// `TextEncoderStream` and `TextDecoderStream`.
const { invalidArgType } = internalBinding('errors');
const { TextDecoder, TextEncoder } = require('internal/buffer/text');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');
const { TransformStream } = require('internal/web/streams/transform');

/** @typedef {{ enqueue(chunk: unknown): void }} Output */

const STREAMING = { stream: true };

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** The first half of a surrogate pair, if the last chunk ended with one. */
  #half = '';
  #transform = new TransformStream({
    transform: (/** @type {unknown} */ chunk, /** @type {Output} */ output) => {
      const text = `${this.#half}${chunk}`;
      const last = text.charCodeAt(text.length - 1);
      this.#half = last >= 0xd800 && last <= 0xdbff ? text.slice(-1) : '';
      this.#send(this.#half ? text.slice(0, -1) : text, output);
    },
    flush: (/** @type {Output} */ output) => this.#send(this.#half, output),
  });

  /** @param {string} text @param {Output} output */
  #send(text, output) {
    if (text) output.enqueue(this.#encoder.encode(text));
  }

  get encoding() {
    return this.#encoder.encoding;
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { encoding, readable, writable } = this;
    return showWebObject(this, { encoding, readable, writable }, depth, options);
  }
}

class TextDecoderStream {
  #decoder;
  #transform;

  /** @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options] */
  constructor(label = 'utf-8', options = undefined) {
    const decoder = (this.#decoder = new TextDecoder(label, options));
    this.#transform = new TransformStream({
      transform(/** @type {Uint8Array | undefined} */ chunk, /** @type {Output} */ output) {
        if (chunk === undefined) throw invalidArgType('chunk', 'string', chunk);
        const text = decoder.decode(chunk, STREAMING);
        if (text) output.enqueue(text);
      },
      flush(/** @type {Output} */ output) {
        const text = decoder.decode();
        if (text) output.enqueue(text);
      },
    });
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { encoding, fatal, ignoreBOM, readable, writable } = this;
    return showWebObject(this, { encoding, fatal, ignoreBOM, readable, writable }, depth, options);
  }
}

exposeWebClass(TextEncoderStream);
exposeWebClass(TextDecoderStream);

module.exports = { TextDecoderStream, TextEncoderStream };
