const { checkFunction } = internalBinding('validate');

const custom = Symbol.for('nodejs.util.promisify.custom');
/** Names the values of a callback that has several, so that the promise gives them as one object. */
const customArgs = Symbol.for('minode.promisify.args');

/** @typedef {(...args: unknown[]) => Promise<unknown>} Promised */

/** @param {Function & { [custom]?: Promised, [customArgs]?: string[] }} original @returns {Promised} */
function promisify(original) {
  checkFunction(original, 'original');
  if (original[custom]) {
    checkFunction(original[custom], 'util.promisify.custom');
    return markPromisified(original[custom]);
  }
  const names = original[customArgs];

  /** @this {unknown} @param {unknown[]} args */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      args.push((/** @type {unknown} */ error, /** @type {unknown[]} */ ...values) => {
        if (error) reject(error);
        else if (names === undefined || values.length < 2) resolve(values[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, values[index]])));
      });
      if (Reflect.apply(original, this, args) instanceof Promise) {
        const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
      }
    });
  }

  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promisified), Object.getOwnPropertyDescriptors(original));
}

/** Makes promisifying `fn` again a no-op. @param {Promised} fn */
function markPromisified(fn) {
  return Object.defineProperty(fn, custom, {
    __proto__: null,
    value: fn,
    writable: false,
    enumerable: false,
    configurable: true,
  });
}

promisify.custom = custom;

module.exports = { promisify, customArgs };
