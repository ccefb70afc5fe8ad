// Sockets and name lookups.

type DescriptorKind = 'TCP' | 'PIPE' | 'TTY' | 'UDP' | 'FILE' | 'UNKNOWN';

declare namespace Net {
  type BlockList = InstanceType<typeof import('internal/net/block-list').BlockList>;
  type Answer = { address: string; family: number };
  type Address = { address: string; family: string; port: number };
  /** Where to connect to, and from. */
  type Route = { host: string; port: number; localAddress?: string; localPort?: number };
  /** In seconds: the silence before the first probe and between probes. */
  type Probing = { enable: boolean; delay: number; interval?: number; count?: number };

  /** The checker cannot follow `lazy` to files that come back to `net`, so these are spelt out. */
  interface Classes {
    Server: Class<Server, [options?: ServerOptions | Function, listener?: Function]>;
    Socket: Class<Socket, [options?: SocketOptions]>;
  }

  /** A native descriptor in the loop. */
  interface Endpoint {
    readonly fd: number;
    readonly kind: DescriptorKind;
    ref(): void;
    unref(): void;
    hasRef(): boolean;
    /** These give an empty object for a Unix socket. */
    getsockname(): Address;
    getpeername(): Address;
  }

  /** What a socket holds as `_handle`. */
  interface Stream extends Endpoint {
    readonly bytesRead: number;
    readonly bytesWritten: number;
    readonly writeQueueSize: number;
    readonly reading: boolean;
    readonly diverted: boolean;
    attach(owner: object): void;
    setIdleTimer(timer: TimerHandle | null, milliseconds: number): void;
    /** Hands reads to `receive`, which says how much the next may take. */
    divert(receive: (bytes: Buffer) => number, capacity: number, end?: () => void): void;
    /** While on, any input destroys the socket. */
    expectSilence(on: boolean): void;
    /** Whether the peer has sent or closed since the last poll. */
    hasUnreadInput(): boolean;
    /** Gives 0, or the number of an error. */
    readStart(): number;
    readStop(): void;
    write(chunk: ArrayBufferView | string, encoding: string, callback: Done): void;
    writev(chunks: QueuedWrite[], callback: Done): void;
    shutdown(callback: Done): unknown;
    close(callback?: () => void): void;
    bind(address: string, port: number): void;
    connect(address: string, port: number, callback: (error: NodeError | null) => void): void;
    connectPath(path: string, callback: (error: NodeError | null) => void): void;
    setNoDelay(on: boolean): void;
    setKeepAlive(enable: boolean, delay: number, interval?: number, count?: number): void;
    typeOfService(wanted?: number): number;
    setBlocking(on: unknown): void;
    discardOnClose(): void;
    acceptDescriptors(): void;
    attachDescriptor(fd: number): void;
    takeDescriptor(): number | undefined;
  }

  /** What a server holds as `_handle`. */
  interface Acceptor extends Endpoint {
    onconnection?(error: NodeError | null, handle: Stream): void;
    attach(owner: object): void;
    /** Leaves the connections to others that have the descriptor. */
    pause(): void;
    close(): void;
  }

  interface OnRead {
    buffer: Uint8Array | (() => Uint8Array);
    callback(count: number, buffer: Uint8Array): unknown;
  }

  interface SocketOptions extends StreamOptions {
    blockList?: unknown;
    fd?: number;
    handle?: object;
    keepAlive?: boolean;
    keepAliveInitialDelay?: number;
    manualStart?: boolean;
    noDelay?: boolean;
    onread?: OnRead;
    pauseOnCreate?: boolean;
    typeOfService?: number;
  }

  interface ConnectOptions extends SocketOptions {
    autoSelectFamily?: boolean;
    autoSelectFamilyAttemptTimeout?: number;
    family?: number | string;
    hints?: number;
    host?: string;
    localAddress?: string;
    localPort?: number;
    lookup?: Function;
    path?: string | null;
    port?: number | string;
    timeout?: number;
  }

  interface Socket extends Duplex {
    autoSelectFamilyAttemptedAddresses?: string[];
    connecting: boolean;
    resetAndClosing?: boolean;
    server: Server | null;
    timeout?: number;
    readonly bufferSize: number | undefined;
    readonly bytesRead: number;
    readonly bytesWritten: number | undefined;
    readonly localAddress: string | undefined;
    readonly localFamily: string | undefined;
    readonly localPort: number | undefined;
    readonly pending: boolean;
    readonly readyState: string;
    readonly remoteAddress: string | undefined;
    readonly remoteFamily: string | undefined;
    readonly remotePort: number | undefined;
    address(): Partial<Address>;
    connect(...args: unknown[]): this;
    destroySoon(): void;
    getTypeOfService(): number;
    ref(): this;
    resetAndDestroy(): this;
    setKeepAlive(enable?: unknown, initialDelay?: number, interval?: number, count?: number): this;
    setNoDelay(enable?: unknown): this;
    setTimeout(msecs: number, callback?: Function): this;
    setTypeOfService(tos: number): this;
    unref(): this;

    _blockList?: BlockList;
    _finalBytesRead: number;
    _finalBytesWritten: number;
    _hadError: boolean;
    _handle: Stream | null;
    _heldChunks?: QueuedWrite[];
    _host: string | null;
    _idleTimer: TimerHandle | null;
    _noDelay: boolean;
    _onread?: { receive(bytes: Buffer): number; size: number };
    _parent: Socket | null;
    _peername: Address | null;
    _probing: Probing;
    _server: Server | null;
    _sockname: Address | null;
    _typeOfService: number;
    readonly _connecting: boolean;
    _attach(handle: Stream): void;
    _createHandle(isPipe: boolean): Stream;
    _getsockname(): Partial<Address>;
    _getpeername(): Partial<Address>;
    _holdWrite(chunk: Buffer | string, encoding: string, callback: Done): void;
    _onTimeout(): void;
    _startReading(): void;
    _unrefTimer(): void;
    _writeGeneric(isList: boolean, data: unknown, encoding: string, callback: Done): void;
  }

  interface ServerOptions {
    allowHalfOpen?: boolean;
    blockList?: unknown;
    highWaterMark?: number | null;
    keepAlive?: boolean;
    keepAliveInitialDelay?: number;
    noDelay?: boolean;
    pauseOnConnect?: boolean;
  }

  interface ListenOptions {
    backlog?: number;
    exclusive?: boolean;
    fd?: number;
    handle?: object;
    _handle?: object;
    host?: string;
    ipv6Only?: boolean;
    path?: string | null;
    port?: unknown;
    readableAll?: boolean;
    reusePort?: boolean;
    signal?: AbortSignal;
    writableAll?: boolean;
  }

  /** A child that was sent some of a server's sockets. */
  interface Borrower {
    count(callback: (count: number) => void): void;
    whenEmpty(callback: () => void): void;
  }

  interface Server extends Emitter, AsyncDisposable, Omit<ServerOptions, 'blockList'> {
    blockList?: BlockList;
    maxConnections?: number;
    readonly listening: boolean;
    address(): Address | string | null;
    close(callback?: Function): this;
    getConnections(callback: (error: Error | null, count: number) => void): this;
    listen(...args: unknown[]): this;
    ref(): this;
    unref(): this;

    _connectionKey?: string;
    _connections: number;
    _handle: Acceptor | null;
    /** Changed by each listen and close, so that an outdated lookup can tell. */
    _listeningId: number;
    _pipeName?: string;
    _unref: boolean;
    _workers: Borrower[];
    _forgetConnection(): void;
    /** What becomes of a listener's rejected promise. The arguments are those of the event. */
    _onRejection(error: Error, event: EventName, args: Destroyable[]): void;
  }
}

declare namespace Dgram {
  interface Options {
    type: string;
    ipv6Only?: boolean;
    lookup?: Function;
    receiveBlockList?: unknown;
    recvBufferSize?: number;
    reuseAddr?: boolean;
    reusePort?: boolean;
    sendBlockList?: unknown;
    sendBufferSize?: number;
    signal?: AbortSignal;
  }

  type BindOptions = { address?: string; exclusive?: boolean; fd?: number; port?: unknown };
  type Datagram = { payload: ArrayBufferView; port: number; host?: string; callback?: Function };

  interface Native extends Net.Endpoint {
    readonly sendQueueCount: number;
    readonly sendQueueSize: number;
    bind(address: string, port: number, options: Options): void;
    bufferSize(receiving: boolean, size?: number): number;
    close(): void;
    connect(address: string, port: number, options?: Options): void;
    disconnect(): void;
    open(fd: number): void;
    receive(receiver: (error: Error | null, message: Buffer, sender: Net.Address) => void): void;
    /** Gives the number of bytes sent; or nothing, when `callback` will hear of the outcome later. */
    send(payload: ArrayBufferView, address: string | undefined, port: number, callback?: Function): number | undefined;
    /** `call` is the method of the socket. */
    setMembership(call: string, group: string, device?: string, source?: string): void;
    setMulticastInterface(address: string): void;
    setOption(call: string, value: number): void;
  }

  interface State {
    options: Options;
    family: 4 | 6;
    receiveBlockList?: Net.BlockList;
    sendBlockList?: Net.BlockList;
    native: Native | null;
    bindState: 'unbound' | 'binding' | 'bound';
    connectState: 'disconnected' | 'connecting' | 'connected';
    /** What was asked for before the socket was bound. */
    queue?: (() => unknown)[];
  }

  interface Socket extends Emitter, AsyncDisposable {
    type: string;
    address(): Net.Address;
    bind(port?: unknown, address?: unknown, callback?: unknown): this;
    bindSync(options?: BindOptions): Net.Address;
    close(callback?: Function): this;
    connect(port: unknown, host?: string | Function, callback?: Function): void;
    connectSync(port: unknown, address?: string): void;
    disconnect(): void;
    ref(): this;
    remoteAddress(): Net.Address;
    send(data: unknown, second?: unknown, third?: unknown, fourth?: unknown, fifth?: unknown, sixth?: unknown): void;
    sendto(data: unknown, offset: number, length: number, port: number, address: string, callback?: Function): void;
    setRecvBufferSize(size: number): void;
    setSendBufferSize(size: number): void;
    unref(): this;
    _state: State;
    readonly _native: Native | null;
  }
}

declare namespace Dns {
  type LookupOptions = { all?: boolean; family?: number | string; hints?: number; order?: string; verbatim?: boolean };
  type Lookup = { hostname: string; family: number; hints: number; all: boolean; order: string };
  /** The type is REVERSE for an address. */
  type Question = { name: string; type: string; ttl: boolean };
  /** A record as `resolveAny` gives it. */
  type Entry = { address?: string; ttl?: number; entries?: string[]; value?: string };
  type Server = [address: string, port: number];

  interface Channel {
    cancel(): void;
    getServers(): Server[];
    query(name: string, type: string, callback: (error: NodeError | null, records: Entry[]) => void): void;
    setLocalAddresses(addresses: string[]): void;
    setServers(servers: Server[], given: unknown): void;
  }
}

interface Bindings {
  net: {
    ADDRCONFIG: number;
    EINVAL: number;
    EPROTO: number;
    ETIMEDOUT: number;
    isIP(text: unknown): 0 | 4 | 6;
    canonicalIP(text: string): string;
    ipToNumber(text: string): bigint;
    descriptorKind(fd: number): DescriptorKind;
    /** `_read` and `_write` of net.Socket. */
    socketRead(): void;
    socketWrite(chunk: unknown, encoding: string, callback: Done): void;
    createStream(isPipe: boolean): Net.Stream;
    createBound(address: string, port: number, ipv6Only: boolean, reusePort: boolean): Net.Stream;
    openStream(fd: number): Net.Stream;
    listenTcp(address: string, port: number, backlog: number, ipv6Only: boolean, reusePort: boolean): Net.Acceptor;
    listenPath(path: string, backlog: number, addedModeBits: number): Net.Acceptor;
    listenFd(fd: number, backlog: number): Net.Acceptor;
    listenBound(bound: Net.Stream, backlog: number): Net.Acceptor;
    isListener(value: unknown): value is Net.Acceptor;
  };
  dgram: {
    createSocket(isIPv6: boolean, owner: object): Dgram.Native;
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
      callback: (failure: Error | null, found: Net.Answer[]) => void,
    ): void;
    lookupService(address: string, port: number, callback: (failure: Error | null, names: string[]) => void): void;
    createResolver(timeout: number, tries: number, maxTimeout: number): Dns.Channel;
  };
}

interface LazyFiles {
  'internal/net/bound-socket': typeof import('internal/net/bound-socket');
}
