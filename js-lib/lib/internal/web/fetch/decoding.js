// Undoing a response's `Content-Encoding`, on the pool and no faster than the body is read.
const zlib = require('zlib');

const MAX_CODINGS = 5;
const { BROTLI_OPERATION_FLUSH, ZSTD_e_continue, ZSTD_e_flush, Z_SYNC_FLUSH } = zlib.constants;
/** Like browsers, these accept a body that stops short of its trailer. */
const LENIENT = { flush: Z_SYNC_FLUSH, finishFlush: Z_SYNC_FLUSH };

/** Each is given the first byte. @type {Map<string, (first: number) => Duplex>} */
const CODECS = new Map([
  ['gzip', () => zlib.createGunzip(LENIENT)],
  ['x-gzip', () => zlib.createGunzip(LENIENT)],
  // Some servers leave out zlib's wrapper.
  [
    'deflate',
    (/** @type {number} */ first) => ((first & 0x0f) === 8 ? zlib.createInflate : zlib.createInflateRaw)(LENIENT),
  ],
  ['br', () => zlib.createBrotliDecompress({ flush: BROTLI_OPERATION_FLUSH, finishFlush: BROTLI_OPERATION_FLUSH })],
  ['zstd', () => zlib.createZstdDecompress({ flush: ZSTD_e_continue, finishFlush: ZSTD_e_flush })],
]);

/** One coding, between a flow and a sink. @implements {BodySink} @implements {Flow} */
class Stage {
  /** @type {Duplex | undefined} */
  #codec;
  /** Set before any data comes. @type {BodySink | undefined} */
  sink;
  #make;
  #flow;

  /** @param {(first: number) => Duplex} make @param {Flow} flow */
  constructor(make, flow) {
    this.#make = make;
    this.#flow = flow;
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    return (this.#codec ??= this.#start(chunk[0])).write(chunk);
  }

  /** @param {number} first */
  #start(first) {
    const codec = this.#make(first);
    codec.on('data', (/** @type {Buffer} */ chunk) => this.sink?.push(new Uint8Array(chunk)) || codec.pause());
    codec.on('drain', () => this.#flow.resume());
    codec.on('end', () => {
      this.sink?.end();
      // Whatever follows the end of the compressed data is not wanted.
      if (!codec.writableEnded) this.#flow.abort(undefined);
    });
    codec.on('error', (/** @type {unknown} */ cause) => {
      this.sink?.fail(new TypeError('terminated', { cause }));
      this.#flow.abort(cause);
    });
    return codec;
  }

  end() {
    if (this.#codec) this.#codec.end();
    else this.sink?.end();
  }

  /** @param {unknown} error */
  fail(error) {
    this.#codec?.destroy();
    this.sink?.fail(error);
  }

  resume() {
    this.#codec?.resume();
    if (!this.#codec?.writableNeedDrain) this.#flow.resume();
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.#codec?.destroy();
    this.#flow.abort(reason);
  }
}

/**
 * The stages in the order that the data goes through them. There are none if any coding is unknown.
 * @param {string} header @param {Flow} flow
 */
function stagesFor(header, flow) {
  const codings = header.toLowerCase().split(',');
  if (codings.length > MAX_CODINGS) {
    throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${MAX_CODINGS}`);
  }
  /** @type {Stage[]} */
  const stages = [];
  for (const coding of codings.reverse()) {
    const make = CODECS.get(coding.trim());
    if (!make) return [];
    const previous = stages.at(-1);
    stages.push(new Stage(make, previous ?? flow));
    if (previous) previous.sink = stages.at(-1);
  }
  return stages;
}

module.exports = { stagesFor };
