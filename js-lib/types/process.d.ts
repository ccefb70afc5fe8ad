// The process, its system, its standard I/O and its signals.

/** Which of the terminal's members a standard stream has depends on what it is connected to. */
interface Terminal {
  isTTY?: boolean;
  columns?: number;
  rows?: number;
  getColorDepth?(env?: object): number;
  setRawMode?(raw: boolean): unknown;
  isRaw?: boolean;
}

interface TerminalInput extends Net.Socket {
  isRaw: boolean;
  isTTY: boolean;
  setRawMode(mode: unknown): this;
}

interface TerminalOutput extends Net.Socket {
  isTTY: boolean;
  columns?: number;
  rows?: number;
  clearLine(direction: number, callback?: Function): boolean;
  clearScreenDown(callback?: Function): boolean;
  cursorTo(x: number, y?: number, callback?: Function): boolean;
  getColorDepth(env?: object): number;
  getWindowSize(): (number | undefined)[];
  hasColors(count?: number | object, env?: object): boolean;
  moveCursor(dx: number, dy: number, callback?: Function): boolean;
  _refreshSize(): void;
}

interface Process extends Child.Peer {
  arch: string;
  platform: string;
  version: string;
  versions: Record<string, string>;
  pid: number;
  argv: string[];
  argv0: string;
  /** The script that `-e` gave. */
  _eval?: string;
  release: object;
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
  availableMemory(): number;
  constrainedMemory(): number;
  memoryUsage(): { rss: number; heapTotal: number; heapUsed: number; external: number };
  resourceUsage(): Record<string, number>;
}

declare const process: Process;

interface Bindings {
  process: {
    /** The last value of a flag, or the state of a switch. The name is without `no-`. */
    flag(name: string): string | boolean | undefined;
    glibcVersion(): string | undefined;
    flagValues(name: string): string[];
    /** Loads what `--require` and `--import` name, and then calls `next`. */
    afterPreloads(next: () => void): void;
    /** The same, and then runs the file as the program's main module. */
    runMain(path: string): void;
    environmentFlags(): string[];
    writeError(text: string): void;
    refuseInWorker(operation: string): void;
    execve(path: string, args: string[], env: [string, string][]): never;
  };
  os: {
    constants: Record<'dlopen' | 'errno' | 'priority' | 'signals', Record<string, number>>;
    isBigEndian: boolean;
    uname(): [system: string, host: string, release: string, version: string, machine: string];
    /** Empty if the file cannot be read. */
    readText(path: string): string;
    parallelism(): number;
    /** The bytes that a line of `/proc/meminfo` gives. */
    memory(field: string): number;
    getPriority(pid: number): number;
    setPriority(pid: number, priority: number): void;
    userEntry(): Record<'uid' | 'gid', number> & Record<'username' | 'homedir' | 'shell', Buffer>;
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
    output(fd: number): Net.Stream;
    /** Sends the console's text to `write` from now on. */
    route(fd: number, write: (text: string) => unknown): void;
    colorDepth(env: object): number;
    setRawMode(fd: number, raw: boolean): void;
    windowSize(fd: number): { columns: number; rows: number } | undefined;
  };
  signals: {
    numbers(): Record<string, number>;
    /** Gives a function that stops listening. */
    listen(signal: number, listener: () => void): () => void;
  };
}
