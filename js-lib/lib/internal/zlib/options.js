// Checks the options of every class and function, and opens the native handle.
const { invalidArgType, nodeError, outOfRange } = internalBinding('errors');
const { checkBoolean } = internalBinding('validate');
const binding = internalBinding('zlib');
const { kMaxLength } = internalBinding('buffer').publicModule;

/** Each format's flush modes: the highest, the one that ends the data, and the one for a plain `flush()`. */
const ZLIB = { highest: 5, finish: 4, full: 3 };
const BROTLI = { highest: 3, finish: 2, full: 1 };
const ZSTD = { highest: 2, finish: 2, full: 1 };

/** @type {Record<string, number>} */
const HIGHEST_PARAMETER = { BrotliCompress: 8, BrotliDecompress: 8, ZstdCompress: 402, ZstdDecompress: 100 };
/** The names of the classes. @type {ZlibKind[]} */
const KINDS = ['Deflate', 'Inflate', 'Gzip', 'Gunzip', 'DeflateRaw', 'InflateRaw', 'Unzip'];
KINDS.push('BrotliCompress', 'BrotliDecompress', 'ZstdCompress', 'ZstdDecompress');

/** @param {string} kind */
function formatOf(kind) {
  if (kind.startsWith('Brotli')) return BROTLI;
  return kind.startsWith('Zstd') ? ZSTD : ZLIB;
}

/**
 * A whole number within bounds. Undefined and NaN give the fallback.
 * @param {unknown} value @param {string} name @param {number} min @param {number} max @param {number} fallback
 */
function bounded(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max) {
    throw outOfRange(name, max < Infinity ? `>= ${min} and <= ${max}` : `>= ${min}`, value);
  }
  return Math.trunc(value);
}

/** @param {unknown} value @returns {value is ArrayBufferView | ArrayBuffer} */
function isBytes(value) {
  return ArrayBuffer.isView(value) || internalBinding('types').isAnyArrayBuffer(value);
}

/** @param {ZlibKind} kind @param {ZlibOptions} options @param {ZlibSettings} settings */
function readDeflateOptions(kind, { windowBits, level, memLevel, strategy }, settings) {
  const readsHeader = kind === 'Inflate' || kind === 'Gunzip' || kind === 'Unzip';
  if (!readsHeader || (windowBits !== 0 && windowBits !== null)) {
    settings.windowBits = bounded(windowBits, 'options.windowBits', kind === 'Gzip' ? 9 : 8, 15, 15);
  }
  settings.level = bounded(level, 'options.level', -1, 9, -1);
  settings.memLevel = bounded(memLevel, 'options.memLevel', 1, 9, 8);
  settings.strategy = bounded(strategy, 'options.strategy', 0, 4, 0);
}

/** @param {ZlibKind} kind @param {object} params @returns {[number, number][]} */
function readParameters(kind, params) {
  const found = new Map();
  for (const [text, value] of Object.entries(params)) {
    const key = Number(text);
    if (!Number.isInteger(key) || key < 0 || key > HIGHEST_PARAMETER[kind] || found.has(key)) {
      throw nodeError(formatOf(kind) === BROTLI ? 'ERR_BROTLI_INVALID_PARAM' : 'ERR_ZSTD_INVALID_PARAM', text);
    }
    if (typeof value !== 'number' && typeof value !== 'boolean') {
      throw invalidArgType('options.params[key]', 'number', value);
    }
    found.set(key, Number(value) | 0);
  }
  return [...found];
}

/** @param {unknown} size */
function readPledgedSize(size) {
  if (size === undefined) return undefined;
  if (typeof size !== 'number') throw nodeError('ERR_INVALID_ARG_TYPE', 'pledgedSrcSize must be a number');
  if (size < 0) throw nodeError('ERR_OUT_OF_RANGE', 'pledgedSrcSize must be non-negative');
  return size;
}

/** @param {ZlibKind} kind @param {ZlibOptions} [given] */
function open(kind, given) {
  const options = given || {};
  const format = formatOf(kind);
  const { dictionary, rejectGarbageAfterEnd = false } = options;
  if (dictionary !== undefined && !isBytes(dictionary)) {
    throw invalidArgType('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
  }
  /** @type {ZlibSettings} */
  const settings = {
    kind,
    dictionary,
    chunkSize: bounded(options.chunkSize, 'options.chunkSize', 64, Infinity, 16384),
    rejectJunk: checkBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd'),
    level: -1,
    windowBits: 0,
    memLevel: 8,
    strategy: 0,
    params: format !== ZLIB && options.params ? readParameters(kind, options.params) : [],
    pledgedSize: kind === 'ZstdCompress' ? readPledgedSize(options.pledgedSrcSize) : undefined,
  };
  if (format === ZLIB) readDeflateOptions(kind, options, settings);
  return {
    format,
    settings,
    flush: bounded(options.flush, 'options.flush', 0, format.highest, 0),
    finishFlush: bounded(options.finishFlush, 'options.finishFlush', 0, format.highest, format.finish),
    limit: bounded(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength),
    handle: binding.open(settings),
  };
}

/** @param {unknown} input @param {'buffer' | 'chunk'} name */
function toBytes(input, name) {
  if (typeof input === 'string') return Buffer.from(input);
  if (isBytes(input)) return input;
  const forms = ['string', 'Buffer', 'TypedArray', 'DataView'];
  throw invalidArgType(name, name === 'chunk' ? forms : [...forms, 'ArrayBuffer'], input);
}

module.exports = { KINDS, bounded, open, toBytes };
