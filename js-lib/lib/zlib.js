const binding = internalBinding('zlib');
const { oneShot, oneShotSync } = require('internal/zlib/one-shot');
const { KINDS } = require('internal/zlib/options');

const zlib = lazy.values(lazy.functions({}, 'internal/zlib/crc32', ['crc32']), 'internal/zlib/streams', KINDS);

for (const kind of KINDS) {
  const name = kind[0].toLowerCase() + kind.slice(1);
  // The computed keys give the functions their names.
  Object.assign(zlib, {
    /** @type {(input: unknown, options: unknown, callback?: unknown) => void} */
    [name]: (input, options, callback) => oneShot(kind, input, options, callback),
    /** @type {(input: unknown, options?: object) => unknown} */
    [`${name}Sync`]: (input, options) => oneShotSync(kind, input, options),
    /** @type {(options?: object) => AnyStream} */
    [`create${kind}`]: (options) => new zlib[kind](options),
  });
}

const constants = Object.freeze(binding.constants);
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: Object.freeze(binding.codes), enumerable: true },
});
// Old code reads the constants from the module itself.
for (const name in constants) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });
}

module.exports = zlib;
