// A `.wasm` file as an ES module: a text that imports what the binary imports, and exports what its instance exports.

const { readSource, warnOfExperiment } = internalBinding('module');
const { Global } = require('internal/wasm/entities');
const { Instance, Module, link, newError } = require('internal/wasm/namespace');

/** Modules are never unloaded, so all share one store and can import from any number of others. */
const store = internalBinding('wasm').createStore();
/** The exports behind each namespace. A binary imports these, in which globals are still objects. @type {WeakMap<object, Record<string, unknown>>} */
const instances = new WeakMap();

/** @param {string} name */
const isReserved = (name) => name.startsWith('wasm:') || name.startsWith('wasm-js:');

/** @param {string} fault */
const refuse = (fault) => newError('LinkError', fault);

/** Scripts see a global as its value, or as nothing if that has no form in JavaScript. @param {unknown} exported */
function toValue(exported) {
  if (!(exported instanceof Global)) return exported;
  try {
    return exported.value;
  } catch {
    return undefined;
  }
}

/** @param {string} url @param {HookSource | null | undefined} bytes */
function wrap(url, bytes) {
  const compiled = new Module(bytes ?? readSource(url), { builtins: ['js-string'] });
  const [imports, exports] = [Module.imports(compiled), Module.exports(compiled)];
  for (const { module: from, name } of imports) {
    if (from.startsWith('wasm-js:')) throw refuse(`Invalid Wasm import "${from}" in ${url}`);
    if (isReserved(name)) throw refuse(`Invalid Wasm import name "${name}" in ${url}`);
  }
  for (const { name } of exports) if (isReserved(name)) throw refuse(`Invalid Wasm export name "${name}" in ${url}`);

  const specifiers = [...new Set(imports.map((entry) => entry.module))];
  /** @param {object} own its namespace @param {...object} namespaces those that it imports */
  function instantiate(own, ...namespaces) {
    warnOfExperiment('Importing WebAssembly module instances');
    const given = Object.fromEntries(specifiers.map((from, index) => [from, instances.get(namespaces[index]) ?? namespaces[index]]));
    const made = /** @type {Record<string, unknown>} */ (link(Object.create(Instance.prototype), compiled, given, 'WebAssembly.Instance()', store).exports);
    instances.set(own, made);
    return exports.map(({ name }) => toValue(made[name]));
  }

  const quote = JSON.stringify;
  const text = [
    ...[url, ...specifiers].map((specifier, index) => `import * as i${index} from ${quote(specifier)};`),
    `const values = import.meta.instantiate(${[url, ...specifiers].map((_, index) => `i${index}`)});`,
    ...exports.map(({ name }, index) => `const e${index} = values[${index}]; export { e${index} as ${quote(name)} };`),
  ].join('');
  return { compiled, text, fillMeta: (/** @type {object} */ meta) => Object.assign(meta, { instantiate }) };
}

module.exports = { wrap };
