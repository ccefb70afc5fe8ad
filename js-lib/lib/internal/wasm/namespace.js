// The `WebAssembly` global: modules, instances, errors, and the functions that make them.

const binding = internalBinding('wasm');
const { invalidArgType, nodeError } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');
const { missing } = require('internal/shared/unbuilt');
const { Global, Memory, Table, gather, ownerOf, refuseClone } = require('internal/wasm/entities');

/** @type {WeakMap<object, WasmModule>} */
const compiled = new WeakMap();
/** What each module was compiled from, for its clones. @type {WeakMap<object, Uint8Array>} */
const sources = new WeakMap();
/** The modules that were compiled with the built-ins of `wasm:js-string`. @type {WeakSet<object>} */
const withStrings = new WeakSet();
/** @type {WeakMap<object, object>} */
const exportsOf = new WeakMap();

/** @param {object} target @param {string | symbol} key @param {unknown} value @param {boolean} [writable] */
const hide = (target, key, value, writable = true) =>
  Object.defineProperty(target, key, { value, writable, enumerable: false, configurable: true });

const ERRORS = Object.fromEntries(
  ['CompileError', 'LinkError', 'RuntimeError'].map((name) => {
    /** Like the language's own errors, it can be called without `new`. @param {...unknown} args @returns {Error} */
    function kind(...args) {
      return Reflect.construct(Error, args, new.target ?? kind);
    }
    Object.setPrototypeOf(hide(hide(kind, 'name', name, false), 'length', 1, false), Error);
    Object.setPrototypeOf(hide(hide(kind.prototype, 'name', name), 'message', ''), Error.prototype);
    return [name, /** @type {ErrorConstructor} */ (/** @type {unknown} */ (kind))];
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

/** @param {object} source @param {unknown} bytes @param {WasmCompileOptions | undefined} options @param {string} caller */
function compileInto(source, bytes, options, caller) {
  compiled.set(source, compileBytes(bytes, caller));
  const view = ArrayBuffer.isView(bytes) ? bytes : new DataView(/** @type {ArrayBuffer} */ (bytes));
  sources.set(source, new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice());
  if (Array.from(options?.builtins ?? []).includes('js-string')) withStrings.add(source);
}

/** The built-ins that a module gets for what it imports `from`, if it gets any. @param {unknown} source @param {string} from */
const builtinsFor = (source, from) =>
  from === 'wasm:js-string' && withStrings.has(Object(source)) ? require('internal/wasm/string-builtins') : undefined;

class Module {
  /** @param {unknown} bytes @param {WasmCompileOptions} [options] */
  constructor(bytes, options = undefined) {
    compileInto(this, bytes, options, 'WebAssembly.Module()');
  }

  /** @param {Module} value */
  static imports(value) {
    return nativeOf(value, 'WebAssembly.Module.imports()').imports().filter((entry) => !builtinsFor(value, entry.module));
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

  [Symbol.for('minode.clone')]() {
    return ['internal/wasm/namespace', [sources.get(this), { builtins: withStrings.has(this) ? ['js-string'] : [] }]];
  }
}

/** @template {object} T @param {T} instance @param {unknown} source @param {unknown} given @param {string} caller @param {WasmStore} [home] */
function link(instance, source, given, caller, home) {
  const native = nativeOf(source, caller);
  const wanted = native.imports();
  if (Object(given) !== given && (given !== undefined || wanted.some((entry) => !builtinsFor(source, entry.module)))) {
    throw new TypeError(`${caller}: Imports argument must be present and must be an object`);
  }
  const { store, linked } = gather(
    wanted.map(({ module: from, name }, index) => {
      const group = builtinsFor(source, from) ?? Reflect.get(Object(given), from);
      if (Object(group) !== group) throw new TypeError(`${caller}: Import #${index} "${from}": module is not an object or function`);
      return group[name];
    }),
    home,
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

/** @param {unknown} bytes @param {WasmCompileOptions | undefined} options @param {string} caller @returns {Promise<Module>} */
async function compileLater(bytes, options, caller) {
  const source = Object.create(Module.prototype);
  try {
    compileInto(source, bytes, options, caller);
  } catch (error) {
    if (error instanceof ERRORS.CompileError) await nextPoll();
    throw error;
  }
  await nextPoll();
  return source;
}

/** @param {unknown} source @param {unknown} imports @param {WasmCompileOptions | undefined} options @param {string} caller */
async function instantiateLater(source, imports, options, caller) {
  if (compiled.has(Object(source))) return link(Object.create(Instance.prototype), source, imports, caller);
  const made = await compileLater(source, options, caller);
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
  /** @param {unknown} bytes @param {WasmCompileOptions} [options] */
  compile: (bytes, options = undefined) => compileLater(bytes, options, 'WebAssembly.compile()'),
  /** @param {unknown} bytes */
  validate(bytes) {
    try {
      return Boolean(compileBytes(bytes, 'WebAssembly.validate()'));
    } catch (error) {
      if (error instanceof ERRORS.CompileError) return false;
      throw error;
    }
  },
  /** @param {unknown} source @param {object} [imports] @param {WasmCompileOptions} [options] */
  instantiate: (source, imports = undefined, options = undefined) => instantiateLater(source, imports, options, 'WebAssembly.instantiate()'),
  /** @param {unknown} source @param {WasmCompileOptions} [options] */
  compileStreaming: async (source, options = undefined) => compileLater(await bodyOf(source), options, 'WebAssembly.compileStreaming()'),
  /** @param {unknown} source @param {object} [imports] @param {WasmCompileOptions} [options] */
  instantiateStreaming: async (source, imports = undefined, options = undefined) =>
    instantiateLater(await bodyOf(source), imports, options, 'WebAssembly.instantiateStreaming()'),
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

for (const kind of [Instance, Table, Global]) hide(kind.prototype, Symbol.for('minode.clone'), () => refuseClone(kind.name));

/** @param {[Uint8Array, WasmCompileOptions]} data */
const revive = ([bytes, options]) => new Module(bytes, options);

module.exports = { Instance, Module, WebAssembly, link, newError, revive };
