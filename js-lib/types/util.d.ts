// The bindings behind util, assert, console and path.

type TypeTest = (value: unknown) => boolean;
type Guard<T> = (value: unknown) => value is T;

/** What each test of `util.types` proves. */
interface Kinds {
  AnyArrayBuffer: ArrayBufferLike;
  ArrayBuffer: ArrayBuffer;
  ArrayBufferView: ArrayBufferView;
  DataView: DataView;
  Date: Date;
  Map: Map<unknown, unknown>;
  NativeError: Error;
  Promise: Promise<unknown>;
  RegExp: RegExp;
  Set: Set<unknown>;
  SharedArrayBuffer: SharedArrayBuffer;
  TypedArray: ArrayBufferView & ArrayLike<number | bigint>;
  Uint8Array: Uint8Array;
}
type OtherKind =
  | 'ArgumentsObject'
  | 'AsyncFunction'
  | 'BigInt64Array'
  | 'BigIntObject'
  | 'BigUint64Array'
  | 'BooleanObject'
  | 'BoxedPrimitive'
  | 'External'
  | 'Float16Array'
  | 'Float32Array'
  | 'Float64Array'
  | 'GeneratorFunction'
  | 'GeneratorObject'
  | 'Int16Array'
  | 'Int32Array'
  | 'Int8Array'
  | 'MapIterator'
  | 'ModuleNamespaceObject'
  | 'NumberObject'
  | 'Proxy'
  | 'SetIterator'
  | 'StringObject'
  | 'SymbolObject'
  | 'Uint16Array'
  | 'Uint32Array'
  | 'Uint8ClampedArray'
  | 'WeakMap'
  | 'WeakSet';

interface InspectOptions {
  breakLength?: number;
  colors?: boolean;
  compact?: boolean | number;
  depth?: number | null;
  stylize?(text: string, style: string): string;
}

type PathConversion = 'dirname' | 'extname' | 'normalize' | 'toNamespacedPath' | '_makeLong';

interface PathModule extends Record<PathConversion, (path: string) => string> {
  basename(path: string, suffix?: string): string;
  format(parts: Partial<ReturnType<PathModule['parse']>>): string;
  isAbsolute(path: string): boolean;
  join(...paths: string[]): string;
  matchesGlob(path: string, pattern: string): boolean;
  parse(path: string): Record<'root' | 'dir' | 'base' | 'ext' | 'name', string>;
  relative(from: string, to: string): string;
  resolve(...paths: string[]): string;
  sep: string;
  delimiter: string;
  posix: PathModule;
  win32: PathModule;
}

interface ConsoleOptions {
  colorMode?: boolean | 'auto';
  groupIndentation?: number;
  ignoreErrors?: boolean;
  inspectOptions?: InspectOptions | Map<object, InspectOptions>;
}

interface AssertOptions {
  diff?: 'simple' | 'full';
  skipPrototype?: boolean;
  strict?: boolean;
}

declare const console: Record<'log' | 'error' | 'table', (...args: unknown[]) => void>;

interface Bindings {
  inspect: {
    inspect: {
      (value: unknown, options?: object | boolean, depth?: number, colors?: boolean): string;
      colors: Record<string, [open: number, close: number]>;
    };
    format(...args: unknown[]): string;
    formatWithOptions(options: object, ...args: unknown[]): string;
    stripVTControlCharacters(text: string): string;
    /** The terminal columns that `text` takes. */
    stringWidth(text: string): number;
  };
  types: Record<`is${OtherKind}`, TypeTest> & { [Kind in keyof Kinds as `is${Kind}`]: Guard<Kinds[Kind]> };
  util: {
    isDeepEqual(actual: unknown, expected: unknown): boolean;
    isDeepStrictEqual(actual: unknown, expected: unknown, skipPrototype?: boolean): boolean;
    isPartialDeepStrictEqual(actual: unknown, expected: unknown): boolean;
    parseEnv(content: string): Record<string, string>;
    /** 1 marks a line that only `actual` has, -1 one that only `expected` has. */
    diffLines(actual: string[], expected: string[], ignoreCommas: boolean): [edit: number, line: string][];
    /** The source line and column of the innermost user frame. */
    callerSource(): [line: string, column: number] | undefined;
    callerPosition(): [file: string, line: number, column: number] | undefined;
    noteFailure(message: string): void;
    /** The files of `--test`, grouped by process, before any is loaded. An explorer may end the process here. */
    noteTestFiles(groups: string[][]): void;
    /** A test or suite begins, ahead of its own hooks. An explorer may fork the process here. */
    noteTestStart(id: number, parent: number, name: string, isSuite: boolean, file?: string, line?: number): void;
    /** It is over, with its hooks. An explorer may fork or end the process here. */
    noteTestEnd(id: number, status: 'pass' | 'fail' | 'skip', shown?: string): void;
    /** The next timer to start is the runner's own limit on a test or hook. */
    noteDeadline(): void;
    /** Whether the run is being explored or replayed, so that its output must not depend on the real clock. */
    isRepeatable: boolean;
  };
  console: {
    console: typeof console;
    /** New methods for `Console.prototype`. */
    methods(): Record<string, Function>;
    attach(console: object, stdout: object, stderr: object, groupIndentation: number): void;
    isConsole: TypeTest;
    /** Has the method that `name` stands for publish to a diagnostics channel. */
    observe(name: string, channel: object): void;
    wantsColors(fd: number): boolean;
    colorDepth(): number;
    preview(collection: object): [hasKeys: boolean, entries: [unknown, unknown][]];
  };
  path: PathModule;
}

interface PropertyDescriptor {
  /** Keeps a polluted `Object.prototype` from adding `get` or `set`. */
  __proto__?: null;
}
