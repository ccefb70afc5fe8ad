// `CompressionStream` and `DecompressionStream`: zlib's streams, whose work is done on the pool, behind web streams.
const { invalidArgType, nodeError } = internalBinding('errors');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');
const { asAbortIfEarly, readFrom, writeTo } = require('internal/web/streams/to-web');

/** Naming these classes does not load zlib. @param {string} name @returns {(options?: object) => ZlibStream} */
const maker = (name) => (options) => Reflect.get(require('zlib'), name)(options);

/** @typedef {(options?: object) => Duplex} MakeCodec */

/** @type {Map<string, { compress: MakeCodec, decompress: MakeCodec }>} */
const FORMATS = new Map([
  ['deflate', { compress: maker('createDeflate'), decompress: maker('createInflate') }],
  ['deflate-raw', { compress: maker('createDeflateRaw'), decompress: maker('createInflateRaw') }],
  ['gzip', { compress: maker('createGzip'), decompress: maker('createGunzip') }],
  ['brotli', { compress: maker('createBrotliCompress'), decompress: maker('createBrotliDecompress') }],
]);

/** @param {unknown} name @param {string} className */
function formatOf(name, className) {
  const format = FORMATS.get(`${name}`);
  if (format) return format;
  const problem = `1st argument '${name}' is not a valid enum value of type CompressionFormat.`;
  throw nodeError('ERR_INVALID_ARG_VALUE', `Failed to construct '${className}': ${problem}`);
}

/** The standard wants a TypeError for bad data. @param {NodeError} error */
function reword(error) {
  if (error.errno === undefined || error instanceof TypeError) return asAbortIfEarly(error);
  return Object.assign(new TypeError(undefined, { cause: error }), { code: error.code });
}

/** @param {unknown} chunk */
function refuseShared(chunk) {
  if ((ArrayBuffer.isView(chunk) ? chunk.buffer : chunk) instanceof SharedArrayBuffer) {
    throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
  }
}

/** @param {string} name @param {(format: { compress: MakeCodec, decompress: MakeCodec }) => Duplex} makeCodec */
function defineCodecStream(name, makeCodec) {
  class CodecStream {
    #sides;

    /** @param {string} format */
    constructor(format) {
      const codec = makeCodec(formatOf(format, name));
      this.#sides = { readable: readFrom(codec, {}, reword), writable: writeTo(codec, reword, refuseShared) };
    }

    get readable() {
      return this.#sides.readable;
    }

    get writable() {
      return this.#sides.writable;
    }

    /** @type {CustomInspect} */
    [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
      return showWebObject(this, this.#sides, depth, options);
    }
  }
  exposeWebClass(Object.defineProperty(CodecStream, 'name', { value: name }));
  return CodecStream;
}

module.exports = {
  CompressionStream: defineCodecStream('CompressionStream', ({ compress }) => compress()),
  DecompressionStream: defineCodecStream('DecompressionStream', ({ decompress }) =>
    decompress({ rejectGarbageAfterEnd: true }),
  ),
};
