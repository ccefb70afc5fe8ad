// WebAssembly's Memory, Table and Global.
//
// Each lives in a store, which is freed when nothing in it is in use. An instance and all that it imports share one, so
// an entity that a program has made by itself moves when it is first imported.

const { createStore } = internalBinding('wasm');
const { notBuilt } = internalBinding('errors');

const PAGE_BYTES = 65536;
const MOST_PAGES = 65536;
const MOST_ELEMENTS = 10_000_000;

/** @type {WeakMap<object, WasmPlace>} */
const places = new WeakMap();

/** @template {object} T @param {T} owner @param {WasmPlace} place */
function settle(owner, place) {
  places.set(owner, place);
  (place.store.owners ??= [])[place.id] = owner;
  return owner;
}

/** @param {object} owner @param {WasmKind} kind */
function placeOf(owner, kind) {
  const place = places.get(owner);
  if (place?.kind !== kind) throw new TypeError(`Receiver is not a WebAssembly.${CLASSES[kind]?.name}`);
  return place;
}

/** @param {unknown} value @param {string} label @param {number} [most] */
function toCount(value, label, most = 2 ** 32 - 1) {
  const count = Math.trunc(Number(value));
  if (!(count >= 0 && count < 2 ** 32)) throw new TypeError(`WebAssembly.${label} must be convertible to a valid number`);
  if (count > most) throw new RangeError(`WebAssembly.${label}: value ${count} is above the upper bound ${most}`);
  return count;
}

/** @param {WasmLimits} descriptor @param {string} name @param {number} most @param {number} [largestMaximum] */
function limitsOf(descriptor, name, most, largestMaximum) {
  if (Object(descriptor) !== descriptor) throw new TypeError(`WebAssembly.${name}(): Argument 0 must be a ${name.toLowerCase()} descriptor`);
  const initial = toCount(descriptor.initial, `${name}(): Property 'initial'`, most);
  const given = descriptor.maximum;
  const maximum = given === undefined ? undefined : toCount(given, `${name}(): Property 'maximum'`, largestMaximum);
  if (maximum !== undefined && maximum < initial) {
    throw new RangeError(`WebAssembly.${name}(): Property 'maximum': value ${maximum} is below the lower bound ${initial}`);
  }
  return { initial, maximum };
}

/** @param {string} name @returns {never} */
function refuseClone(name) {
  throw new DOMException(`#<${name}> could not be cloned.`, 'DataCloneError');
}

/** Makes a clone of a shared memory. @type {(buffer: SharedArrayBuffer) => Memory} */
let revive;

class Memory {
  /** No module can import a shared memory, since wasmi has no threads, so it is only a buffer. @type {SharedArrayBuffer | undefined} */
  #shared;

  /** @param {WasmLimits} descriptor */
  constructor(descriptor) {
    const { initial, maximum } = limitsOf(descriptor, 'Memory', MOST_PAGES, MOST_PAGES);
    if (descriptor.shared) {
      if (maximum === undefined) throw new TypeError('WebAssembly.Memory(): If shared is true, maximum property should be defined.');
      this.#shared = new SharedArrayBuffer(initial * PAGE_BYTES);
      return;
    }
    const store = createStore();
    settle(this, { kind: 'memory', store, id: store.addMemory(initial, maximum) });
  }

  /** @param {number} pages */
  grow(pages) {
    if (#shared in this && this.#shared) throw notBuilt('Growing a shared WebAssembly.Memory');
    const { store, id } = placeOf(this, 'memory');
    return store.growMemory(id, toCount(pages, 'Memory.grow(): Argument 0'));
  }

  get buffer() {
    if (#shared in this && this.#shared) return this.#shared;
    const { store, id } = placeOf(this, 'memory');
    return store.memoryBuffer(id);
  }

  [Symbol.for('minode.clone')]() {
    return #shared in this && this.#shared ? ['internal/wasm/entities', this.#shared] : refuseClone('Memory');
  }

  static {
    revive = (buffer) => {
      const memory = new Memory({ initial: 0, maximum: 0, shared: true });
      memory.#shared = buffer;
      return memory;
    };
  }
}

class Table {
  /** @param {WasmLimits} descriptor @param {unknown} [value] */
  constructor(descriptor, value = undefined) {
    const element = `${descriptor?.element}`;
    if (element !== 'anyfunc' && element !== 'externref') {
      throw new TypeError("WebAssembly.Table(): Descriptor property 'element' must be a WebAssembly reference type");
    }
    const { initial, maximum } = limitsOf(descriptor, 'Table', MOST_ELEMENTS);
    const store = createStore();
    const id = store.addTable(element === 'anyfunc', initial, maximum, value);
    /** @param {WasmStore} target */
    const copyTo = (target) => {
      const length = store.tableLength(id);
      const copy = target.addTable(element === 'anyfunc', length, maximum, null);
      for (let index = 0; index < length; index++) target.tableSet(copy, index, store.tableGet(id, index));
      return copy;
    };
    settle(this, { kind: 'table', store, id, copyTo });
  }

  get length() {
    const { store, id } = placeOf(this, 'table');
    return store.tableLength(id);
  }

  /** @param {number} count @param {unknown} [value] */
  grow(count, value = undefined) {
    const { store, id } = placeOf(this, 'table');
    return store.growTable(id, toCount(count, 'Table.grow(): Argument 0', MOST_ELEMENTS), value);
  }

  /** @param {number} index @param {unknown} [value] */
  set(index, value = undefined) {
    const { store, id } = placeOf(this, 'table');
    store.tableSet(id, toCount(index, 'Table.set(): Argument 0'), value);
  }

  /** @param {number} index */
  get(index) {
    const { store, id } = placeOf(this, 'table');
    return store.tableGet(id, toCount(index, 'Table.get(): Argument 0'));
  }
}

class Global {
  /** @param {{ value?: unknown, mutable?: unknown }} descriptor @param {unknown} [value] */
  constructor(descriptor, value = undefined) {
    if (Object(descriptor) !== descriptor) throw new TypeError('WebAssembly.Global(): Argument 0 must be a global descriptor');
    const [isMutable, type] = [Boolean(descriptor.mutable), `${descriptor.value}`];
    const store = createStore();
    const id = store.addGlobal(type, isMutable, value);
    settle(this, { kind: 'global', store, id, copyTo: (target) => target.addGlobal(type, isMutable, store.globalGet(id)) });
  }

  valueOf() {
    return this.value;
  }

  get value() {
    const { store, id } = placeOf(this, 'global');
    return store.globalGet(id);
  }

  set value(value) {
    const { store, id } = placeOf(this, 'global');
    store.globalSet(id, value);
  }
}

/** @type {Partial<Record<WasmKind, Function>>} */
const CLASSES = { memory: Memory, table: Table, global: Global };

/** Gathers an instance's imports in one store, and gives them as the native half takes them. @param {unknown[]} imports @param {WasmStore} [home] */
function gather(imports, home) {
  const found = imports.map((value) => places.get(Object(value)));
  const store = found.find((place) => place && !place.copyTo)?.store ?? home ?? createStore();
  const linked = imports.map((value) => {
    const place = places.get(Object(value));
    if (!place) return Array.isArray(value) ? undefined : value;
    if (place.store === store) return [place.id];
    if (!place.copyTo) throw notBuilt('Importing memories, tables or globals from two unrelated WebAssembly instances');
    const id = place.copyTo(store);
    settle(Object(value), { kind: place.kind, store, id });
    return [id];
  });
  return { store, linked };
}

/** The object for an entity that an instance exports. @param {WasmPlace} place */
const ownerOf = (place) => place.store.owners?.[place.id] ?? settle(Object.create(CLASSES[place.kind]?.prototype), place);

module.exports = { Global, Memory, Table, gather, ownerOf, refuseClone, revive };
