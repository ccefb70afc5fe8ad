// The native half of WebAssembly. A store's memories, tables and globals are known by their ids.

interface WasmStore {
  addMemory(initial: number, maximum?: number): number;
  memoryBuffer(id: number): ArrayBuffer;
  growMemory(id: number, pages: number): number;
  addTable(holdsFunctions: boolean, initial: number, maximum: number | undefined, value: unknown): number;
  tableLength(id: number): number;
  tableGet(id: number, index: number): unknown;
  tableSet(id: number, index: number, value: unknown): void;
  growTable(id: number, count: number, value: unknown): number;
  addGlobal(type: string, isMutable: boolean, value: unknown): number;
  globalGet(id: number): unknown;
  globalSet(id: number, value: unknown): void;
  /** The objects that stand for its entities, by id. */
  owners?: object[];
}

type WasmKind = 'function' | 'memory' | 'table' | 'global';

interface WasmModule {
  imports(): { module: string; name: string; kind: WasmKind }[];
  exports(): { name: string; kind: WasmKind }[];
  customSections(name: string): ArrayBuffer[];
  instantiate(store: WasmStore, imports: unknown[], caller: string): (Function | number)[];
}

/** Where an entity lives. */
interface WasmPlace {
  kind: WasmKind;
  store: WasmStore;
  id: number;
  /** Makes its copy in another store, and returns the id there. */
  copyTo?(store: WasmStore): number;
}

interface WasmCompileOptions {
  builtins?: Iterable<string>;
}

interface WasmLimits {
  initial?: unknown;
  maximum?: unknown;
  shared?: unknown;
  element?: unknown;
}

interface Bindings {
  wasm: {
    compile(bytes: ArrayBufferLike | ArrayBufferView, caller: string): WasmModule;
    createStore(): WasmStore;
  };
}

interface WasmResponse {
  headers: { get(name: string): string | null };
  ok: boolean;
  status: number;
  arrayBuffer(): Promise<ArrayBuffer>;
}
