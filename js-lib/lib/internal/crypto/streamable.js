// Hashes, ciphers and signers are streams, but are seldom used as such: their stream state is built on first use.

const stream = require('stream');

/**
 * Makes `Class` extend the stream class `baseName`. Its instances keep their stream options in `_options`.
 * @param {Function} Class
 * @param {'Transform' | 'Writable'} baseName
 */
function extendStream(Class, baseName) {
  const Base = stream[baseName];
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  for (const key of baseName === 'Writable' ? ['_writableState'] : ['_readableState', '_writableState']) {
    Object.defineProperty(Class.prototype, key, {
      configurable: true,
      get() {
        if (this === Class.prototype) return undefined;
        // Until the base constructor assigns them, the states must read as absent.
        this._readableState = this._writableState = undefined;
        Base.call(this, this._options);
        return this[key];
      },
      set(value) {
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

/**
 * @param {any} instance
 * @param {object} [options]
 */
function withOptions(instance, options) {
  if (options !== undefined) instance._options = options;
  return instance;
}

module.exports = { extendStream, withOptions };
