// The process, its standard I/O, its signals and its children. A "status" is 0 or a negative error number.

/** Which of the terminal's members a standard stream has depends on what it is connected to. */
interface Terminal {
  isTTY?: boolean;
  columns?: number;
  rows?: number;
  getColorDepth?(env?: object): number;
  setRawMode?(raw: boolean): unknown;
  isRaw?: boolean;
}

interface Process extends Emitter {
  arch: string;
  platform: string;
  version: string;
  versions: Record<string, string>;
  pid: number;
  argv: string[];
  execArgv: string[];
  execPath: string;
  env: Record<string, string | undefined>;
  exitCode: number | string | undefined;
  _exiting: boolean;
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  traceDeprecation?: boolean;
  traceProcessWarnings?: boolean;
  stdin: Readable & Terminal;
  stdout: Writable & Terminal;
  stderr: Writable & Terminal;
  hrtime: { (since?: [number, number]): [seconds: number, nanoseconds: number]; bigint(): bigint };
  cwd(): string;
  emitWarning(warning: string | Error, typeOrOptions?: string | object, code?: string, above?: Function): void;
  exit(code?: number): never;
  reallyExit(code?: number): never;
  kill(pid: number, signal?: string | number): true;
  nextTick(callback: Function, ...args: unknown[]): void;
  uptime(): number;
}

declare const process: Process;

interface Bindings {
  process: {
    /** The last value of a flag, or the state of a switch. The name is without `no-`. */
    flag(name: string): any;
    flagValues(name: string): string[];
    environmentFlags(): string[];
    writeError(text: string): void;
    refuseInWorker(operation: string): void;
    execve(path: string, args: string[], env: [string, string][]): never;
  };
  os: {
    constants: Record<string, any>;
    isBigEndian: boolean;
    uname(): [system: string, host: string, release: string, version: string, machine: string];
    /** Empty if the file cannot be read. */
    readText(path: string): string;
    parallelism(): number;
    getPriority(pid: number): [errno: number, priority: number];
    setPriority(pid: number, priority: number): number;
    userEntry(): [uid: number, gid: number, nameHomeAndShell: any[]] | undefined;
    interfaceAddresses(): [
      name: string,
      address: string,
      mask: string,
      prefix: number,
      internal: boolean,
      scope?: number,
    ][];
  };
  stdio: {
    /** The native stream that the console writes to. */
    output(fd: number): any;
    /** Sends the console's text to `write` from now on. */
    route(fd: number, write: (text: string) => unknown): void;
    colorDepth(env: object): number;
    setRawMode(fd: number, raw: boolean): number;
    windowSize(fd: number): { columns: number; rows: number } | undefined;
  };
  signals: {
    numbers(): Record<string, number>;
    /** Gives a function that stops listening, or a status. */
    listen(signal: number, listener: () => void): (() => void) | number;
  };
  child_process: {
    IGNORE: number;
    PIPE: number;
    spawn(
      command: object,
      slots: number[],
      owner: object,
      onExit: (code: number, signal: number) => void,
    ): { status: number; handle: any; pipes: any[] };
    spawnSync(
      command: object,
      slots: number[],
      inputs: ArrayBufferView[],
      timeout: number,
      maxBuffer: number,
      killSignal: number | undefined,
    ): { errno: number; status: number | null; signal: number; output: any[] | null; pid: number };
  };
}
