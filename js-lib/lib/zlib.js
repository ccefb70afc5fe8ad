const binding = internalBinding('zlib');
const { oneShot, oneShotSync } = require('internal/zlib/one-shot');
const { KINDS } = require('internal/zlib/options');

const zlib = lazy.values(lazy.functions({}, 'internal/zlib/crc32', ['crc32']), 'internal/zlib/streams', KINDS);

for (const kind of KINDS) {
  const name = kind[0].toLowerCase() + kind.slice(1);
  // The computed keys give the functions their names.
  Object.assign(zlib, {
    /** @param {unknown} input @param {ZlibOptions | Function} options @param {unknown} [callback] */
    [name]: (input, options, callback) => oneShot(kind, input, options, callback),
    /** @param {unknown} input @param {ZlibOptions} [options] */
    [`${name}Sync`]: (input, options) => oneShotSync(kind, input, options),
  });
  /** Programs also call it with `new`. @param {ZlibOptions} [options] */
  const value = function (options) {
    return new zlib[kind](options);
  };
  Object.defineProperty(zlib, `create${kind}`, { value, enumerable: true, configurable: true });
}

Object.setPrototypeOf(binding.constants, null);
const constants = Object.freeze(binding.constants);
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: Object.freeze(binding.codes), enumerable: true },
});
// Old code reads the constants from the module itself.
for (const name in constants) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });
}

/** @typedef {Record<`create${ZlibKind}`, (options?: ZlibOptions) => InstanceType<typeof zlib.Gzip>>} Makers */
module.exports = /** @type {typeof zlib & Makers & { constants: typeof constants }} */ (zlib);
