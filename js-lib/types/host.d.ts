// What every js-lib file is given, and the bindings that the host itself provides.

/** Each area adds its own bindings to this. */
interface Bindings {
  async_context: {
    currentFrame(): Map<object, unknown> | undefined;
    swapFrame(frame: Map<object, unknown> | undefined): Map<object, unknown> | undefined;
    runningTask(): number;
    newTaskId(): number;
  };
  errors: {
    error(code: string, message: string): NodeError;
    typeError(code: string, message: string): NodeError;
    rangeError(code: string, message: string): NodeError;
    coded(kind: Function, code: string, message: string): NodeError;
    invalidArgType(name: string, expected: string | string[], actual: unknown): NodeError;
    invalidArgValue(name: string, value: unknown, reason?: string): NodeError;
    outOfRange(name: string, range: string, value: unknown): NodeError;
    missingArgs(...names: (string | string[])[]): NodeError;
    abortError(cause?: unknown): NodeError;
    notBuilt(api: string): NodeError;
    received(value: unknown): string;
    errnoError(errno: number, syscall: string, detail?: string): NodeError;
    errnoName(errno: number): string;
    errnoMessage(errno: number): string;
    errnoTable(): [errno: number, name: string, message: string][];
  };
  timers: {
    setTimeout: typeof setTimeout;
    clearTimeout: typeof clearTimeout;
    setInterval: typeof setInterval;
    clearInterval: typeof clearInterval;
    setImmediate: typeof setImmediate;
    clearImmediate: typeof clearImmediate;
  };
  /** Each check returns the value that it was given. */
  validate: {
    checkString<T>(value: T, name: string): T;
    checkFunction<T>(value: T, name: string): T;
    checkBoolean<T>(value: T, name: string): T;
    checkObject<T>(value: T, name: string): T;
    checkArray<T>(value: T, name: string): T;
    checkAbortSignal<T>(value: T, name: string): T;
    checkNumber<T>(value: T, name: string, min?: number, max?: number): T;
    checkInteger<T>(value: T, name: string, min?: number, max?: number): T;
    checkInt32<T>(value: T, name: string, min?: number, max?: number): T;
    checkUint32<T>(value: T, name: string, min?: number, max?: number): T;
    checkOneOf<T>(value: T, name: string, choices: unknown[]): T;
  };
}

declare function internalBinding<Name extends keyof Bindings>(name: Name): Bindings[Name];

declare const require: {
  (id: string): any;
  /** Whether a js-lib file has been loaded. */
  loaded(id: string): boolean;
};

declare const lazy: {
  /** Adds plain functions that load the file on their first call. */
  functions<T extends object, Name extends string>(target: T, id: string, names: Name[]): T & Record<Name, any>;
  /** Adds accessors that load the file when they are first read. */
  values<T extends object, Name extends string>(target: T, id: string, names: Name[]): T & Record<Name, any>;
};

/** An error with Node's extra fields, which differ from one code to the next. */
interface NodeError extends Error {
  code: string;
  [field: string]: any;
}

interface ErrorConstructor {
  captureStackTrace(target: object, above?: Function): void;
  prepareStackTrace?: (error: Error, sites: any[]) => unknown;
  stackTraceLimit: number;
}

interface TimerHandle extends Disposable {
  ref(): this;
  unref(): this;
  hasRef(): boolean;
  refresh(): this;
  close(): this;
  _destroyed: boolean;
  _idleTimeout: number;
}

declare function setTimeout(callback: Function, delay?: number, ...args: unknown[]): TimerHandle;
declare function setInterval(callback: Function, delay?: number, ...args: unknown[]): TimerHandle;
declare function setImmediate(callback: Function, ...args: unknown[]): TimerHandle;
declare function clearTimeout(timer: TimerHandle | number | null | undefined): void;
declare function clearInterval(timer: TimerHandle | number | null | undefined): void;
declare function clearImmediate(immediate: TimerHandle | null | undefined): void;
declare function queueMicrotask(callback: () => void): void;

// Globals that js-lib itself defines. Programs extend and replace them, so they are loosely typed.
declare const process: Record<string | symbol, any>;
declare const console: Record<string, any>;
declare const performance: Record<string, any>;
declare const Buffer: any;
type Buffer = Uint8Array & Record<string, any>;
declare const URL: any;
type URL = Record<string, any>;
declare const URLSearchParams: any;
type URLSearchParams = Record<string, any>;
declare const AbortController: any;
type AbortController = Record<string, any>;
declare const AbortSignal: any;
type AbortSignal = Record<string, any>;
declare const DOMException: any;
declare const Event: any;
type Event = Record<string, any>;
declare const EventTarget: any;
type EventTarget = Record<string, any>;
declare const TextDecoder: any;
declare const TextEncoder: any;
declare function structuredClone<T>(value: T, options?: object): T;
