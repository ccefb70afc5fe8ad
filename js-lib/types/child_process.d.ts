// Child processes, and the message channel between two of them.

declare namespace Child {
  type Channel = ReturnType<typeof import('internal/child_process/channel').openChannel>;
  type Output = string | Buffer;
  type Callback = (error: Error | null, stdout: Output, stderr: Output) => void;

  /** The options of all the functions. Each reads its own part. */
  interface Options {
    __proto__?: null;
    argv0?: string;
    cwd?: unknown;
    detached?: boolean;
    encoding?: string | null;
    env?: Record<string, unknown>;
    execArgv?: string[];
    execPath?: string;
    gid?: number;
    input?: unknown;
    killSignal?: unknown;
    maxBuffer?: number | null;
    serialization?: string;
    shell?: boolean | string;
    signal?: AbortSignal;
    silent?: boolean;
    stdio?: unknown;
    timeout?: number;
    uid?: number;
    windowsHide?: boolean;
    windowsVerbatimArguments?: boolean;
  }

  interface Command extends Options {
    file: string;
    /** From `argv[0]` on. */
    args: string[];
    /** Each `NAME=value`. Without them the child inherits the environment. */
    envPairs?: string[];
  }

  /** One of the child's descriptors. */
  interface Slot {
    /** One of our descriptors, or IGNORE, or PIPE. */
    source: number;
    ipc?: boolean;
    /** The socket whose descriptor is shared. */
    socket?: Partial<Net.Socket>;
    /** What a synchronous run writes to the pipe. */
    input?: unknown;
  }

  interface Letter {
    message: unknown;
    handle?: unknown;
    options?: { keepOpen?: boolean };
    callback?: Function;
  }

  /** A message of the protocol's own. */
  interface Notice {
    cmd: string;
    type?: string;
    msg?: unknown;
    key?: string;
    count?: number;
    dgramType?: string;
  }

  /** One end of a channel: a `ChildProcess`, or `process` in the child. */
  interface Peer extends Emitter {
    channel?: Channel | null;
    connected?: boolean;
    disconnect?(): void;
    send?(message: unknown, handle?: unknown, options?: unknown, callback?: unknown): boolean;
  }

  interface Native {
    readonly pid: number;
    /** False if the child has gone. */
    kill(signal: number): boolean;
    ref(): void;
    unref(): void;
  }

  interface Process extends Peer, Disposable {
    exitCode: number | null;
    killed: boolean;
    pid?: number;
    signalCode: string | null;
    spawnargs: string[];
    spawnfile: string | null;
    stdin?: Net.Socket | null;
    stdout?: Net.Socket | null;
    stderr?: Net.Socket | null;
    stdio?: (Net.Socket | null)[];
    kill(signal?: unknown): boolean;
    ref(): void;
    spawn(options: Command): number;
    unref(): void;
    _handle: Native | null;
    /** The exit, each output pipe and the message channel each hold back the close event. */
    _openParts: number;
  }
}

interface Bindings {
  child_process: {
    IGNORE: number;
    PIPE: number;
    spawn(
      command: Child.Command,
      slots: number[],
      owner: object,
      onExit: (code: number, signal: number) => void,
    ): { handle?: Child.Native; error?: NodeError; pipes: (Net.Stream | null)[] };
    spawnSync(
      command: Child.Command,
      slots: number[],
      inputs: ArrayBufferView[],
      timeout: number,
      maxBuffer: number,
      killSignal: number | undefined,
    ): { error?: NodeError; status?: number | null; signal?: number; output?: (Buffer | null)[]; pid?: number };
  };
}
