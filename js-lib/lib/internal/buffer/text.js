const { createDecoder, decodeWith, encodeUtf8, encodeUtf8Into } = internalBinding('buffer');
const { invalidArgType } = internalBinding('errors');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

const NOTHING = new Uint8Array(0);

/** @param {unknown} options */
function checkOptions(options) {
  if (Object(options) !== options && options != null) throw invalidArgType('options', 'Object', options);
}

class TextEncoder {
  #encoding = 'utf-8';

  get encoding() {
    if (!(#encoding in Object(this))) throw invalidThis('TextEncoder');
    return this.#encoding;
  }

  encode(input = '') {
    if (!(#encoding in Object(this))) throw invalidThis('TextEncoder');
    return encodeUtf8(input);
  }

  /**
   * @param {string} source
   * @param {Uint8Array} destination
   */
  encodeInto(source, destination) {
    if (!(#encoding in Object(this))) throw invalidThis('TextEncoder');
    return encodeUtf8Into(source, destination);
  }

  /** @param {number} depth */
  [Symbol.for('nodejs.util.inspect.custom')](depth) {
    const { encoding } = this;
    return depth < 0 ? '[TextEncoder]' : { encoding };
  }
}

class TextDecoder {
  #decoder;
  #fatal;
  #ignoreBOM;

  /** @param {{ fatal?: boolean, ignoreBOM?: boolean } | null} [options] */
  constructor(label = 'utf-8', options = undefined) {
    checkOptions(options);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    this.#decoder = createDecoder(label, this.#fatal, this.#ignoreBOM);
  }

  /**
   * @param {ArrayBufferLike | ArrayBufferView} [input]
   * @param {{ stream?: boolean } | null} [options]
   */
  decode(input = NOTHING, options = undefined) {
    if (!(#decoder in Object(this))) throw invalidThis('TextDecoder');
    checkOptions(options);
    return decodeWith(this.#decoder, input, options?.stream);
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(
      this,
      { encoding: this.encoding, fatal: this.fatal, ignoreBOM: this.ignoreBOM },
      depth,
      options,
    );
  }
}

exposeWebClass(TextEncoder);
exposeWebClass(TextDecoder);

module.exports = { TextEncoder, TextDecoder };
