// What makes a class look like one of the web's.

/**
 * Makes the members of `Class` enumerable, tags it with its name, and has it inspected as the listed properties.
 * @param {Function} Class
 * @param {string[]} shown
 */
module.exports = function defineInterface(Class, shown) {
  const { prototype, name } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    Object.defineProperty(prototype, key, { enumerable: key !== 'constructor' });
  }

  /**
   * @this {Record<string, unknown>}
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  function describe(depth, options, inspect) {
    if (depth < 0) return this;
    return `${name} ${inspect(Object.fromEntries(shown.map((key) => [key, this[key]])), options)}`;
  }

  Object.defineProperties(prototype, {
    [Symbol.toStringTag]: { value: name, configurable: true },
    [Symbol.for('nodejs.util.inspect.custom')]: { value: describe, configurable: true, writable: true },
  });
};
