// Runs a runner's configuration file, without the runner's own tooling, which such a file imports only for its types.

const { readJson, settingError } = require('internal/test/layers/project');
const { isNamespace } = require('internal/test/layers/modules/link');
const { Registry } = require('internal/test/layers/modules/registry');
const { Resolver } = require('internal/test/layers/modules/resolver');

/**
 * @param {string} file
 * @param {(specifier: string) => object | undefined} provide Stand-ins for what it imports.
 * @param {object} [argument] What it is called with, if it is a function.
 * @returns {Promise<unknown>}
 */
async function loadConfig(file, provide, argument) {
  if (/\.jsonc?$/.test(file)) return readJson(file);
  const registry = new Registry({ resolver: new Resolver({}), dialect: { isAsync: true }, provide, holdsPackages: true });
  try {
    const exports = await registry.run(file);
    const config = await (isNamespace(exports) ? (exports.default ?? exports) : exports);
    return await (typeof config === 'function' ? config(argument) : config);
  } catch (error) {
    throw settingError(`${file} could not be loaded: ${require('util').inspect(error)}`);
  }
}

module.exports = { loadConfig };
