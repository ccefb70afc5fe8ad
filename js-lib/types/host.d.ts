// What every js-lib file is given, and the bindings that the host itself provides.

/** Each area adds its own bindings to this. */
interface Bindings {
  errors: {
    /** An error of the catalogue in runtime/host, with one value for each hole in its message. */
    nodeError(code: `ERR_${string}`, ...values: unknown[]): NodeError;
    /** The same, where Node gives the code another class than usual. */
    nodeErrorAs(kind: Function, code: `ERR_${string}`, ...values: unknown[]): NodeError;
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
  /** What `minode doctor` keeps an eye on. Nothing here is called unless `isObserving`. */
  examination: {
    isObserving: boolean;
    watch<T>(subject: T, probe: Probe<T>): void;
  };
  timers: {
    setTimeout: typeof setTimeout;
    clearTimeout: typeof clearTimeout;
    setInterval: typeof setInterval;
    clearInterval: typeof clearInterval;
    setImmediate: typeof setImmediate;
    clearImmediate: typeof clearImmediate;
    queueMicrotask: typeof queueMicrotask;
  };
  /** Each check returns the value that it was given. */
  validate: {
    checkString(value: unknown, name: string): string;
    checkFunction<T>(value: T, name: string): T & Function;
    checkBoolean(value: unknown, name: string): boolean;
    checkObject<T>(value: T, name: string): T & object;
    checkArray<T>(value: T, name: string): T & unknown[];
    checkAbortSignal<T>(value: T, name: string): T;
    checkNumber(value: unknown, name: string, min?: number, max?: number): number;
    checkInteger(value: unknown, name: string, min?: number, max?: number): number;
    checkInt32(value: unknown, name: string, min?: number, max?: number): number;
    checkUint32(value: unknown, name: string, min?: number, max?: number): number;
    checkOneOf<T>(value: T, name: string, choices: unknown[]): T;
  };
}

type Trouble = `${'response' | 'body' | 'pipe' | 'socket'} unread` | 'request unended' | 'unanswered' | 'input open' | 'lines over';
/** One that is `over` is not asked about again, nor is one that has ended while it was ill. */
type Health = 'well' | 'over' | { trouble: Trouble; name: string; count?: number; isLost?: boolean };
type Probe<T> = (subject: T) => Health;

declare function internalBinding<Name extends keyof Bindings>(name: Name): Bindings[Name];

declare const require: {
  /** The checker resolves a literal id to its file, so this type is only that of a computed one. */
  (id: string): unknown;
  /** Whether a js-lib file has been loaded. */
  loaded(id: string): boolean;
};

/** A constructor that also works as `Class.call(this)`. `inherit` makes them. */
interface Class<T, Args extends unknown[] = [options?: object]> {
  new (...args: Args): T;
  (...args: Args): T | void;
  readonly prototype: T;
}

/** How an operation reports its end. */
type Done = (error?: Error | null) => void;

/** An error with Node's extra fields, of which each code has its own choice. */
interface NodeError extends Error {
  code: string;
  errno?: number;
  syscall?: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
}

interface CallSite {
  getFileName(): string | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
}

interface ErrorConstructor {
  captureStackTrace(target: object, above?: Function): void;
  prepareStackTrace?: (error: Error, sites: CallSite[]) => unknown;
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
declare function structuredClone<T>(value: T, options?: object): T;
declare const performance: { now(): number };
