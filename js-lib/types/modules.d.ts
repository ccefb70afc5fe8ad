// The bindings behind `module`, `perf_hooks`, `vm` and `worker_threads`.

interface Bindings {
  perf_hooks: {
    timeOrigin: number;
    now(): number;
    /** When the loop started and ended, each -1 until then, and how long it has slept. */
    loopClock(): { start: number; exit: number; idle: number };
  };
  vm: {
    createRealm(global: object, target: object, compilesStrings: boolean, hasOwnMicrotasks: boolean): object;
    exposeCollector(isOn: boolean): void;
    checkSyntax(source: SourceText): void;
    run(source: SourceText, realm: object | undefined, importer: ImportDelegate | undefined, limits: RunLimits): any;
    compileFunction(source: SourceText, parameters: string[], realm: object | undefined, importer: ImportDelegate | undefined): Function;
    compileModule(source: SourceText, realm: object | undefined, fillMeta: (meta: object) => void, importer: ImportDelegate | undefined): CompiledModule;
    /** The file and line at which an error was thrown, that line, and a caret. */
    lineOfThrow(error: Error): string | undefined;
  };
  /** A port is known by a number, on which every call does nothing once the port is closed. */
  worker: {
    threadId: number;
    threadGroup: string;
    locks: {
      /** The group in which every change is announced. */
      group: string;
      request(name: string, isShared: boolean, ifAvailable: boolean, steals: boolean): number;
      release(id: number): void;
      list(): { id: number; thread: number; name: string; isShared: boolean; isHeld: boolean }[];
      releaseAtExit(): void;
    };
    openChannel(): [number, number];
    join(group: string): number;
    listen(
      port: number,
      owner: object,
      dispatch: (type: string, value: never, ports?: object[]) => void,
      abroad?: [realm: object, wrapPort: Function],
    ): void;
    /** Closes a port, and gives its channel a new one. */
    reopen(port: number): number | undefined;
    /** Tells whether the port was open. */
    post(port: number, value: unknown, transfer?: unknown[]): boolean;
    setStarted(port: number, started: boolean): void;
    receive(port: number): { message: unknown } | undefined;
    flush(port: number): void;
    close(port: number): void;
    isOpen(port: number): boolean;
    setRef(port: number, referenced: boolean): void;
    hasRef(port: number): boolean;
    spawn(request: object, owner: object, onExit: Function): [id: number, port: number, control: number, input: number];
    terminate(thread: number): void;
    /** Undefined unless the worker's loop is running. */
    loopTimes(thread: number): LoopTimes | undefined;
    setWorkerRef(thread: number, referenced: boolean): void;
    postToThread(thread: number, value: unknown, transfer: unknown[]): boolean;
    print(fd: number, text: string): void;
    clone<T>(value: T, transfer: unknown[]): T;
    startWriting(): { write(value: unknown, program: object): Buffer };
    startReading(bytes: ArrayBufferView): { read(at: number, program: object): [value: unknown, next: number] };
    serialize(value: unknown): Buffer;
    deserialize(bytes: ArrayBufferView): unknown;
  };
}

type MessagePort = ReturnType<typeof import('internal/worker/port').wrapPort>;

interface WorkerOptions {
  argv?: unknown[];
  env?: unknown;
  eval?: boolean;
  execArgv?: unknown[];
  name?: string;
  resourceLimits?: object;
  stdin?: boolean;
  stdout?: boolean;
  stderr?: boolean;
  trackUnmanagedFds?: boolean;
  transferList?: ArrayLike<unknown>;
  workerData?: unknown;
}

/** What a worker is given at its start. */
interface WorkerData {
  name: string;
  workerData: unknown;
  entries: Map<unknown, unknown>;
  hasInput: boolean;
  /** A js-lib file to run, for a worker of minode's own. */
  libraryEntry?: string;
}

/** How long a loop has been running, and how much of that it has slept, in milliseconds. */
type LoopTimes = [running: number, idle: number];

interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

interface Process {
  threadCpuUsage(since?: { user: number; system: number }): { user: number; system: number };
}

/** Code for `vm`, and where it stands in its file. */
interface SourceText {
  code: string;
  filename: string;
  lineOffset: number;
  columnOffset: number;
}

/** What can cut a script short. */
interface RunLimits {
  timeout: number | undefined;
  breakOnSigint: boolean;
}

interface CompiledModule {
  requests(): { specifier: string; attributes: Record<string, string>; phase: 'source' | 'evaluation' }[];
  setDependencies(modules: CompiledModule[]): void;
  link(): void;
  evaluate(realm: object | undefined, limits: RunLimits): Promise<unknown>;
  /** Only once its evaluation has begun. It throws what the module threw. */
  hasEnded(): boolean;
  namespace(): object;
  hasTopLevelAwait(): boolean;
}

interface LazyFiles {
  'internal/vm/memory': typeof import('internal/vm/memory');
}
