// Runs the modules that a configuration names to prepare for all of its test files.

const path = require('path');
const { namespaceOf } = require('internal/test/layers/modules/link');
const { Registry } = require('internal/test/layers/modules/registry');
const { Resolver } = require('internal/test/layers/modules/resolver');

/**
 * The exports of such a module.
 * @param {string} name @param {string} folder
 * @param {{ resolving: ConstructorParameters<typeof Resolver>[0], dialectFor(file: string): Dialect }} settings
 */
async function loadSetUp(name, folder, { resolving, dialectFor }) {
  const resolver = new Resolver(resolving);
  const registry = new Registry({ resolver, dialect: { isAsync: true }, dialectFor, provide: () => undefined });
  const exports = await registry.import(resolver.probe(path.resolve(folder, name)) ?? name, path.join(folder, 'package.json'));
  return /** @type {Record<string, Function | undefined>} */ (namespaceOf(exports));
}

module.exports = { loadSetUp };
