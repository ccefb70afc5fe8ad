// The `WebAssembly` global: modules, instances, errors, and the functions that make them.

const binding = internalBinding('wasm');
const { invalidArgType, nodeError } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');
const { missing } = require('internal/shared/unbuilt');
const { Global, Memory, Table, gather, ownerOf } = require('internal/wasm/entities');

/** @type {WeakMap<object, WasmModule>} */
const compiled = new WeakMap();
/** @type {WeakMap<object, object>} */
const exportsOf = new WeakMap();

/** @param {object} target @param {string | symbol} key @param {unknown} value @param {boolean} [writable] */
const hide = (target, key, value, writable = true) =>
  Object.defineProperty(target, key, { value, writable, enumerable: false, configurable: true });

const ERRORS = Object.fromEntries(
  ['CompileError', 'LinkError', 'RuntimeError'].map((name) => {
    const kind = hide(class extends Error {}, 'name', name, false);
    hide(hide(Reflect.get(kind, 'prototype'), 'name', name), 'message', '');
    return [name, /** @type {ErrorConstructor} */ (kind)];
  }),
);

/** @param {string} name @param {string} message */
const newError = (name, message) => new ERRORS[name](message);

/** @param {unknown} bytes @param {string} caller */
function compileBytes(bytes, caller) {
  if (!ArrayBuffer.isView(bytes) && !isAnyArrayBuffer(bytes)) throw new TypeError(`${caller}: Argument 0 must be a buffer source`);
  return binding.compile(bytes, caller);
}

/** @param {unknown} value @param {string} caller */
function nativeOf(value, caller) {
  const native = compiled.get(Object(value));
  if (!native) throw new TypeError(`${caller}: Argument 0 must be a WebAssembly.Module`);
  return native;
}

class Module {
  /** @param {unknown} bytes */
  constructor(bytes) {
    compiled.set(this, compileBytes(bytes, 'WebAssembly.Module()'));
  }

  /** @param {Module} value */
  static imports(value) {
    return nativeOf(value, 'WebAssembly.Module.imports()').imports();
  }

  /** @param {Module} value */
  static exports(value) {
    return nativeOf(value, 'WebAssembly.Module.exports()').exports();
  }

  /** @param {Module} value @param {string} name */
  static customSections(value, name) {
    if (name === undefined) throw new TypeError('WebAssembly.Module.customSections(): Argument 1 is required');
    return nativeOf(value, 'WebAssembly.Module.customSections()').customSections(name);
  }
}

/** @template {object} T @param {T} instance @param {unknown} source @param {unknown} given @param {string} caller */
function link(instance, source, given, caller) {
  const native = nativeOf(source, caller);
  const wanted = native.imports();
  if (Object(given) !== given && (given !== undefined || wanted.length > 0)) {
    throw new TypeError(`${caller}: Imports argument must be present and must be an object`);
  }
  const { store, linked } = gather(
    wanted.map(({ module: from, name }, index) => {
      const group = Reflect.get(Object(given), from);
      if (Object(group) !== group) throw new TypeError(`${caller}: Import #${index} "${from}": module is not an object or function`);
      return group[name];
    }),
  );
  const made = native.instantiate(store, linked, caller);
  const entries = native.exports().map(({ name, kind }, index) => {
    const id = made[index];
    return [name, typeof id === 'number' ? ownerOf({ kind, store, id }) : id];
  });
  exportsOf.set(instance, Object.freeze(Object.setPrototypeOf(Object.fromEntries(entries), null)));
  return instance;
}

class Instance {
  /** @param {Module} source @param {object} [imports] */
  constructor(source, imports = undefined) {
    link(this, source, imports, 'WebAssembly.Instance()');
  }

  get exports() {
    const found = exportsOf.get(this);
    if (!found) throw new TypeError('WebAssembly.Instance.exports(): Receiver is not a WebAssembly.Instance');
    return found;
  }
}

/** V8 compiles on threads of its own, not on the pool, and its answer arrives in a poll phase as a message does. */
function nextPoll() {
  const { port1, port2 } = new (require('internal/worker/port').MessageChannel)();
  port2.postMessage(null);
  return new Promise((resolve) => port1.once('message', () => resolve(port1.close())));
}

/** @param {unknown} bytes @param {string} caller @returns {Promise<Module>} */
async function compileLater(bytes, caller) {
  const source = Object.create(Module.prototype);
  try {
    compiled.set(source, compileBytes(bytes, caller));
  } catch (error) {
    if (error instanceof ERRORS.CompileError) await nextPoll();
    throw error;
  }
  await nextPoll();
  return source;
}

/** @param {unknown} source @param {unknown} imports @param {string} caller */
async function instantiateLater(source, imports, caller) {
  if (compiled.has(Object(source))) return link(Object.create(Instance.prototype), source, imports, caller);
  const made = await compileLater(source, caller);
  return { module: made, instance: link(Object.create(Instance.prototype), made, imports, caller) };
}

/** @param {unknown} source */
async function bodyOf(source) {
  const response = await source;
  if (!(response instanceof Reflect.get(globalThis, 'Response'))) throw invalidArgType('source', ['Response', 'Promise resolving to Response'], response);
  const { headers, ok, status } = /** @type {WasmResponse} */ (response);
  const type = headers.get('content-type');
  if (type !== 'application/wasm') throw nodeError('ERR_WEBASSEMBLY_RESPONSE', `has unsupported MIME type '${type}'`);
  if (!ok) throw nodeError('ERR_WEBASSEMBLY_RESPONSE', `has status code ${status}`);
  return /** @type {WasmResponse} */ (response).arrayBuffer();
}

const WebAssembly = {
  /** @param {unknown} bytes */
  compile: (bytes) => compileLater(bytes, 'WebAssembly.compile()'),
  /** @param {unknown} bytes */
  validate(bytes) {
    try {
      return Boolean(compileBytes(bytes, 'WebAssembly.validate()'));
    } catch (error) {
      if (error instanceof ERRORS.CompileError) return false;
      throw error;
    }
  },
  /** @param {unknown} source @param {object} [imports] */
  instantiate: (source, imports = undefined) => instantiateLater(source, imports, 'WebAssembly.instantiate()'),
  /** @param {unknown} source */
  compileStreaming: async (source) => compileLater(await bodyOf(source), 'WebAssembly.compileStreaming()'),
  /** @param {unknown} source @param {object} [imports] */
  instantiateStreaming: async (source, imports = undefined) =>
    instantiateLater(await bodyOf(source), imports, 'WebAssembly.instantiateStreaming()'),
};

for (const [name, kind] of Object.entries({ Module, Instance, Table, Memory, Global })) {
  for (const holder of [kind, kind.prototype]) {
    const members = Object.getOwnPropertyNames(holder).filter((key) => !Object.hasOwn(holder === kind ? Function : Object.prototype, key) || key === 'valueOf');
    for (const key of members) Object.defineProperty(holder, key, { enumerable: true });
  }
  hide(kind.prototype, Symbol.toStringTag, `WebAssembly.${name}`, false);
  hide(WebAssembly, name, kind);
}
for (const [name, kind] of Object.entries(ERRORS)) hide(WebAssembly, name, kind);
for (const name of ['Tag', 'Exception']) hide(WebAssembly, name, missing(`WebAssembly.${name}`, 1));
hide(WebAssembly, Symbol.toStringTag, 'WebAssembly', false);

module.exports = { WebAssembly, newError };
