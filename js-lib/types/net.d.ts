// Sockets, standard I/O, name lookups, child processes and signals.
// A "status" is 0 or a negative error number. Native handles are loosely typed: js-lib passes them through objects
// that programs extend, and tests put their own in their place.

type DescriptorKind = 'TCP' | 'PIPE' | 'TTY' | 'UDP' | 'FILE' | 'UNKNOWN';

interface Bindings {
  net: {
    ADDRCONFIG: number;
    EINVAL: number;
    ETIMEDOUT: number;
    isIP(text: unknown): 0 | 4 | 6;
    canonicalIP(text: string): string;
    ipToNumber(text: string): bigint;
    descriptorKind(fd: number): DescriptorKind;
    /** `_read` and `_write` of net.Socket. */
    socketRead(): void;
    socketWrite(chunk: unknown, encoding: string, callback: Function): void;
    createStream(isPipe: boolean): any;
    openStream(fd: number): any;
    /** These give a listener or a status. */
    listenTcp(address: string, port: number, backlog: number, ipv6Only: boolean, reusePort: boolean): any;
    listenPath(path: string, backlog: number, addedModeBits: number): any;
    listenFd(fd: number, backlog: number): any;
    isListener(value: unknown): boolean;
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
  dgram: {
    createSocket(isIPv6: boolean, owner: object): any;
  };
  dns: {
    ADDRCONFIG: number;
    ALL: number;
    V4MAPPED: number;
    lookup(
      hostname: string,
      family: number,
      hints: number,
      order: string,
      callback: (failure: Error | null, found: { address: string; family: number }[]) => void,
    ): void;
    lookupService(address: string, port: number, callback: (failure: Error | null, names: string[]) => void): void;
    createResolver(timeout: number, tries: number, maxTimeout: number): any;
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
