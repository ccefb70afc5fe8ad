// Hashes, ciphers and signers are streams, but are seldom used as such: their stream state is built on first use.
const Transform = require('internal/stream/transform');
const Writable = require('internal/stream/writable');

/**
 * Makes `Class` extend the stream class `baseName`, with `members`.
 * @param {Function} Class @param {'Transform' | 'Writable'} baseName
 * @param {Record<string, Function> & ThisType<CryptoStream>} members
 */
function extendStream(Class, baseName, members) {
  const Base = baseName === 'Writable' ? Writable : Transform;
  Object.setPrototypeOf(Class, Base);
  Object.assign(Object.setPrototypeOf(Class.prototype, Base.prototype), members);
  /** @type {('_readableState' | '_writableState')[]} */
  const states = baseName === 'Writable' ? ['_writableState'] : ['_readableState', '_writableState'];
  for (const key of states) {
    Object.defineProperty(Class.prototype, key, {
      configurable: true,
      /** @this {CryptoStream} */
      get() {
        if (this === Class.prototype) return undefined;
        // Until the base constructor assigns them, the states must read as absent.
        Object.assign(this, { _readableState: undefined, _writableState: undefined });
        Reflect.apply(Base, this, [this._options]);
        return this[key];
      },
      set(value) {
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

/** @param {CryptoStream} instance @param {StreamOptions} [options] */
function withOptions(instance, options) {
  if (options !== undefined) instance._options = options;
  return instance;
}

/**
 * `_transform` or `_write` for a stream that only takes data in.
 * @this {CryptoStream} @param {unknown} chunk @param {string} encoding @param {Done} callback
 */
function absorb(chunk, encoding, callback) {
  this.update(chunk, encoding);
  callback();
}

module.exports = { absorb, extendStream, withOptions };
