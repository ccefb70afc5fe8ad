// `Blob` and `File`.
const { Buffer, encodeUtf8 } = internalBinding('buffer');
const { invalidArgValue, missingArgs, nodeError, nodeErrorAs, received } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

const CLONE = Symbol.for('minode.clone');
// Not private, so that a deep comparison tells Blobs apart by them, as in Node.
const SIZE = Symbol('size');
const TYPE = Symbol('type');

/** @typedef {{ type?: unknown, endings?: unknown, lastModified?: unknown } | null} BlobOptions */

/** The parts of a Blob, or undefined for any other value. @type {(value: unknown) => BlobPart[] | undefined} */
let partsOf;
/** A Blob that takes the parts over. @type {(parts: BlobPart[], type: string) => Blob} */
let blobOf;

/** @param {unknown} type */
function toMediaType(type) {
  const text = `${type}`;
  return text === '' || /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

/** @param {BlobOptions | undefined} options */
function readOptions(options) {
  if (options != null && Object(options) !== options) {
    throw nodeError(
      'ERR_INVALID_ARG_TYPE',
      `The "options" argument must be a dictionary. Received ${received(options)}`,
    );
  }
  const { endings = 'transparent', type = '' } = options ?? {};
  const style = `${endings}`;
  if (style !== 'transparent' && style !== 'native') throw invalidArgValue('options.endings', endings);
  return { nativeEndings: style === 'native', type: toMediaType(type) };
}

/**
 * Text stays text until the options have been read.
 * @param {unknown} given @returns {BlobPart[] | Uint8Array | string}
 */
function toPart(given) {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength).slice();
  return isAnyArrayBuffer(given) ? new Uint8Array(given).slice() : (partsOf(given) ?? `${given}`);
}

/** @param {unknown} blob */
function ownParts(blob) {
  const parts = partsOf(blob);
  if (!parts) throw invalidThis('Blob');
  return parts;
}

/** @param {BlobPart[]} parts */
function sizeOf(parts) {
  return parts.reduce((size, part) => size + part.length, 0);
}

/** A copy of all the bytes. As in Node, each part after the first takes two microtasks. @param {unknown} blob */
async function gather(blob) {
  const parts = ownParts(blob);
  const whole = new Uint8Array(sizeOf(parts));
  let filled = 0;
  const add = (/** @type {Uint8Array} */ bytes) => {
    whole.set(bytes, filled);
    filled += bytes.length;
  };
  for (const part of parts) {
    if (filled > 0) await undefined;
    if (part instanceof Uint8Array) await add(part);
    else for await (const chunk of part.chunks()) add(chunk);
  }
  return whole.buffer;
}

/**
 * A position as `slice` takes it: rounded, and counted from the end if negative.
 * @param {unknown} given @param {number} size
 */
function toPosition(given, size) {
  const number = +(/** @type {number} */ (given)) || 0;
  const rounded = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return rounded < 0 ? Math.max(size + rounded, 0) : Math.min(rounded, size);
}

class Blob {
  /**
   * Only a file's can be empty. They are never written to and never handed out, so Blobs share them.
   * @type {BlobPart[]}
   */
  #parts;
  [SIZE] = 0;
  [TYPE] = '';

  static {
    partsOf = (value) => (typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined);
    blobOf = (parts, type) => {
      const blob = new Blob(undefined, { type });
      blob.#parts = parts.filter((part) => part.length > 0 || !(part instanceof Uint8Array));
      blob[SIZE] = sizeOf(parts);
      return blob;
    };
  }

  /** @param {Iterable<unknown>} [sources] @param {BlobOptions} [options] */
  constructor(sources = [], options = undefined) {
    if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
      throw nodeError('ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    const given = Array.from(sources, toPart);
    const { nativeEndings, type } = readOptions(options);
    const encode = (/** @type {string} */ text) => encodeUtf8(nativeEndings ? text.replace(/\r\n?/g, '\n') : text);
    this.#parts = given
      .flatMap((part) => (typeof part === 'string' ? encode(part) : part))
      .filter((part) => part.length > 0);
    this[SIZE] = sizeOf(this.#parts);
    this[TYPE] = type;
  }

  get type() {
    ownParts(this);
    return this[TYPE];
  }

  get size() {
    ownParts(this);
    return this[SIZE];
  }

  /** @param {unknown} [start] @param {unknown} [end] */
  slice(start = 0, end = Infinity, type = '') {
    const parts = ownParts(this);
    const size = sizeOf(parts);
    const from = toPosition(start, size);
    const to = Math.max(from, toPosition(end, size));
    let offset = 0;
    const kept = parts.map((part) => {
      const within = (/** @type {number} */ position) => Math.min(Math.max(position - offset, 0), part.length);
      const piece = part.subarray(within(from), within(to));
      offset += part.length;
      return piece;
    });
    return blobOf(
      kept.filter((part) => part.length > 0),
      type,
    );
  }

  arrayBuffer() {
    return gather(this);
  }

  text() {
    return gather(this).then((buffer) =>
      Buffer.from(buffer)
        .toString()
        .replace(/^\ufeff/, ''),
    );
  }

  bytes() {
    return gather(this).then((buffer) => new Uint8Array(buffer));
  }

  stream() {
    const outlet = require('internal/buffer/blob-stream').outletOfParts(ownParts(this));
    return require('internal/web/streams/readable').streamOf(outlet);
  }

  textStream() {
    return this.stream().pipeThrough(new (require('internal/web/streams/text').TextDecoderStream)());
  }

  /** @returns {[string, object]} */
  [CLONE]() {
    if (!this.#parts.every((part) => part instanceof Uint8Array)) {
      throw nodeErrorAs(TypeError, 'ERR_INVALID_STATE', 'File-backed Blobs are not cloneable');
    }
    return ['internal/buffer/blob', { parts: this.#parts.map((part) => part.slice()), type: this[TYPE] }];
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { size: this.size, type: this.type }, depth, options);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /** @param {Iterable<unknown>} parts @param {unknown} name @param {BlobOptions} [options] */
  constructor(parts, name, options = undefined) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(parts, options);
    const { lastModified = Date.now() } = options ?? {};
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = +(/** @type {number} */ (lastModified)) || 0;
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

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { size, type, name, lastModified } = this;
    return showWebObject(this, { size, type, name, lastModified }, depth, options);
  }
}

exposeWebClass(Blob);
exposeWebClass(File);

/**
 * Makes the copy in a structured clone.
 * @param {{ parts: Uint8Array[], type: string, name?: string, lastModified?: number }} data
 */
function revive({ parts, name, ...options }) {
  const blob = blobOf(parts, options.type);
  return name === undefined ? blob : new File([blob], name, options);
}

module.exports = { Blob, File, blobOf, partsOf, revive };
