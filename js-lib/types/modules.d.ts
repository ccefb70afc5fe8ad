// The bindings behind `module`, `perf_hooks`, `vm` and `worker_threads`.

interface Bindings {
  module: {
    Module: Function & Record<string, any>;
    absolutePath(path: string): string;
  };
  perf_hooks: {
    timeOrigin: number;
    now(): number;
    /** Undefined until the loop has started. */
    loopIdleTime(): number | undefined;
  };
  vm: {
    createRealm(global: object, target: object): object;
    checkSyntax(source: SourceText): void;
    run(source: SourceText, realm: object | undefined, timeout: number | undefined): any;
    compileFunction(source: SourceText, parameters: string[], realm: object | undefined): Function;
  };
  /** A port is known by a number, on which every call does nothing once the port is closed. */
  worker: {
    threadId: number;
    threadGroup: string;
    openChannel(): [number, number];
    join(group: string): number;
    listen(
      port: number,
      owner: object,
      dispatch: (type: string, value: any, ports?: object[]) => void,
      abroad?: [realm: object, wrapPort: Function],
    ): void;
    /** Closes a port, and gives its channel a new one. */
    reopen(port: number): number | undefined;
    post(port: number, value: unknown, transfer?: unknown[]): void;
    setStarted(port: number, started: boolean): void;
    receive(port: number): { message: unknown } | undefined;
    flush(port: number): void;
    close(port: number): void;
    isOpen(port: number): boolean;
    setRef(port: number, referenced: boolean): void;
    hasRef(port: number): boolean;
    spawn(request: object, owner: object, onExit: Function): [id: number, port: number, control: number, input: number];
    terminate(thread: number): void;
    setWorkerRef(thread: number, referenced: boolean): void;
    postToThread(thread: number, value: unknown, transfer: unknown[]): boolean;
    print(fd: number, text: string): void;
    clone(value: unknown, transfer: unknown[]): any;
    serialize(value: unknown): Buffer;
    deserialize(bytes: ArrayBufferView): unknown;
  };
}

/** Code for `vm`, and where it stands in its file. */
interface SourceText {
  code: string;
  filename: string;
  lineOffset: number;
  columnOffset: number;
}
