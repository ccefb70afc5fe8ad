// The two standard queuing strategies.
const { nodeError } = internalBinding('errors');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const { bag, isObject } = require('internal/web/interface');

/** @param {unknown} init */
function markOf(init) {
  const { highWaterMark } = bag(init, 'init');
  if (highWaterMark === undefined) throw nodeError('ERR_MISSING_OPTION', 'init.highWaterMark is required');
  return +(/** @type {number} */ (highWaterMark));
}

// Written as members so that each is named `size`.
const BY_BYTES = { size: (/** @type {ArrayBufferView} */ chunk) => chunk.byteLength };
const BY_COUNT = { size: () => 1 };

class ByteLengthQueuingStrategy {
  #mark;

  /** @param {{ highWaterMark: number }} init */
  constructor(init) {
    this.#mark = markOf(init);
  }

  /** @param {unknown} value */
  static #check(value) {
    if (isObject(value) && #mark in value) return value;
    throw invalidThis('ByteLengthQueuingStrategy');
  }

  get highWaterMark() {
    return ByteLengthQueuingStrategy.#check(this).#mark;
  }

  get size() {
    ByteLengthQueuingStrategy.#check(this);
    return BY_BYTES.size;
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { highWaterMark: this.highWaterMark }, depth, options);
  }
}

class CountQueuingStrategy {
  #mark;

  /** @param {{ highWaterMark: number }} init */
  constructor(init) {
    this.#mark = markOf(init);
  }

  /** @param {unknown} value */
  static #check(value) {
    if (isObject(value) && #mark in value) return value;
    throw invalidThis('CountQueuingStrategy');
  }

  get highWaterMark() {
    return CountQueuingStrategy.#check(this).#mark;
  }

  get size() {
    CountQueuingStrategy.#check(this);
    return BY_COUNT.size;
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, { highWaterMark: this.highWaterMark }, depth, options);
  }
}

exposeWebClass(ByteLengthQueuingStrategy);
exposeWebClass(CountQueuingStrategy);

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
