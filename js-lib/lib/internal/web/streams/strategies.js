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

/**
 * Each class that this makes has a private field of its own, and so refuses the other's instances.
 * @param {string} name
 * @param {{ size(chunk: ArrayBufferView): number }} measure a member, so that it is named `size`
 */
function defineStrategy(name, { size }) {
  class Strategy {
    #mark;

    /** @param {{ highWaterMark: number }} init */
    constructor(init) {
      this.#mark = markOf(init);
    }

    /** @param {unknown} value */
    static #check(value) {
      if (isObject(value) && #mark in value) return value;
      throw invalidThis(name);
    }

    get highWaterMark() {
      return Strategy.#check(this).#mark;
    }

    get size() {
      Strategy.#check(this);
      return size;
    }

    /** @type {CustomInspect} */
    [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
      return showWebObject(this, { highWaterMark: this.highWaterMark }, depth, options);
    }
  }
  exposeWebClass(Object.defineProperty(Strategy, 'name', { value: name }));
  return Strategy;
}

module.exports = {
  ByteLengthQueuingStrategy: defineStrategy('ByteLengthQueuingStrategy', { size: (chunk) => chunk.byteLength }),
  CountQueuingStrategy: defineStrategy('CountQueuingStrategy', { size: () => 1 }),
};
