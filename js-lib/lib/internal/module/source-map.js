// Source maps as programs see them.

const binding = internalBinding('module');
const { checkBoolean, checkObject } = internalBinding('validate');

/** Maps in code from `eval` are not read, so this is only what the program last said. */
let generatedCode = binding.mapsSources();

/** @param {object} payload */
const copyOf = (payload) =>
  Object.fromEntries(Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

class SourceMap {
  #payload;
  #lineLengths;
  #entries;

  /** @param {object} payload @param {{ lineLengths?: number[] }} [options] */
  constructor(payload, { lineLengths } = {}) {
    this.#payload = copyOf(checkObject(payload, 'payload'));
    this.#lineLengths = lineLengths?.slice();
    this.#entries = binding.parseSourceMap(this.#payload);
  }

  get payload() {
    return copyOf(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths?.slice();
  }

  /** Both count from 0. @param {number} lineOffset @param {number} columnOffset */
  findEntry(lineOffset, columnOffset) {
    return this.#entries.find(Number(lineOffset), Number(columnOffset));
  }

  /** Both count from 1, as in a stack. @param {number} lineNumber @param {number} columnNumber */
  findOrigin(lineNumber, columnNumber) {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}

/** @param {string} path */
function findSourceMap(path) {
  return typeof path === 'string' ? binding.findSourceMap(path, (payload, lineLengths) => new SourceMap(payload, { lineLengths })) : undefined;
}

function getSourceMapsSupport() {
  const support = { __proto__: null, enabled: binding.mapsSources(), nodeModules: binding.mapsPackages(), generatedCode };
  return Object.freeze(support);
}

/** @param {boolean} enabled @param {{ nodeModules?: boolean, generatedCode?: boolean }} [options] */
function setSourceMapsSupport(enabled, options = {}) {
  checkBoolean(enabled, 'enabled');
  const { nodeModules = false, generatedCode: generated = false } = checkObject(options, 'options');
  checkBoolean(nodeModules, 'options.nodeModules');
  generatedCode = checkBoolean(generated, 'options.generatedCode');
  binding.setSourceMaps(enabled, nodeModules);
}

module.exports = { SourceMap, findSourceMap, getSourceMapsSupport, setSourceMapsSupport };
