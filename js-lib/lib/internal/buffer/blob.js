const { Buffer } = internalBinding('buffer');
const { invalidArgValue, missingArgs, notBuilt, received, typeError } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');

const CLONE = Symbol.for('minode.clone');

/** @typedef {{ type?: string, endings?: string, lastModified?: number } | null} BlobOptions */

/** @param {unknown} type */
function toMediaType(type) {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

/** @param {any} options */
function readOptions(options) {
  if (options != null && Object(options) !== options) {
    throw typeError(
      'ERR_INVALID_ARG_TYPE',
      `The "options" argument must be a dictionary. Received ${received(options)}`,
    );
  }
  const { endings = 'transparent', type = '' } = options ?? {};
  if (`${endings}` !== 'transparent' && `${endings}` !== 'native') throw invalidArgValue('options.endings', endings);
  return { nativeEndings: `${endings}` === 'native', type: toMediaType(type) };
}

class Blob {
  /** Never written to, and never handed out, so slices share it. @type {Buffer} */
  #bytes;
  #type;

  /**
   * @param {Iterable<unknown>} [parts]
   * @param {BlobOptions} [options]
   */
  constructor(parts = [], options = undefined) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw typeError('ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    const { nativeEndings, type } = readOptions(options);
    this.#bytes = Buffer.concat(Array.from(parts, (part) => Blob.#bytesOf(part, nativeEndings)));
    this.#type = type;
  }

  /**
   * @param {any} part
   * @param {boolean} nativeEndings
   * @returns {Buffer}
   */
  static #bytesOf(part, nativeEndings) {
    if (Object(part) === part && #bytes in part) return part.#bytes;
    if (ArrayBuffer.isView(part)) return Buffer.from(part.buffer, part.byteOffset, part.byteLength);
    if (isAnyArrayBuffer(part)) return Buffer.from(part);
    return Buffer.from(nativeEndings ? `${part}`.replace(/\r\n?/g, '\n') : `${part}`);
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start = 0, end = this.#bytes.length, type = '') {
    const blob = new Blob([], { type });
    blob.#bytes = this.#bytes.subarray(start, end);
    return blob;
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  async text() {
    return this.#bytes.toString().replace(/^\ufeff/, '');
  }

  stream() {
    throw notBuilt('blob.stream()');
  }

  /** @returns {[string, object]} */
  [CLONE]() {
    return ['internal/buffer/blob', { bytes: new Uint8Array(this.#bytes), type: this.#type }];
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { size: this.size, type: this.type }, depth, options);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<unknown>} parts
   * @param {string} name
   * @param {BlobOptions} [options]
   */
  constructor(parts, name, options = undefined) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(parts, options);
    const { lastModified = Date.now() } = options ?? {};
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = +lastModified || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }

  /** @returns {[string, object]} */
  [CLONE]() {
    const [file, data] = super[CLONE]();
    return [file, { ...data, name: this.#name, lastModified: this.#lastModified }];
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(
      this,
      { size: this.size, type: this.type, name: this.name, lastModified: this.lastModified },
      depth,
      options,
    );
  }
}

exposeWebClass(Blob);
exposeWebClass(File);

/**
 * Makes the copy in a structured clone.
 * @param {{ bytes: Uint8Array, type: string, name?: string, lastModified?: number }} data
 */
function revive({ bytes, name, ...options }) {
  return name === undefined ? new Blob([bytes], options) : new File([bytes], name, options);
}

module.exports = { Blob, File, revive };
