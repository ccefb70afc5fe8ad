declare namespace Cluster {
  /** A worker's process as the primary sees it, or `process` in the worker. */
  interface Peer extends Emitter {
    connected?: boolean;
    exitCode?: number | string | null;
    signalCode?: string | null;
    disconnect?(): void;
    kill(...args: unknown[]): unknown;
    send?(...args: unknown[]): boolean;
  }

  interface Worker extends Emitter {
    exitedAfterDisconnect: boolean | undefined;
    id: number;
    process: Peer;
    state: string;
    destroy(this: Worker, signal?: string): void;
    disconnect(this: Worker): Worker;
    isConnected(): boolean;
    isDead(): boolean;
    kill(signal?: string): void;
    send(...args: unknown[]): boolean;
  }

  interface Settings {
    args?: string[];
    cwd?: string;
    exec?: string;
    execArgv?: string[];
    gid?: number;
    serialization?: string;
    silent?: boolean;
    stdio?: unknown[];
    uid?: number;
    windowsHide?: boolean;
  }

  /** Where a server is to listen, or a datagram socket to be bound. */
  interface Place {
    /** An IP address, a path, or null for any address. */
    address: string | null;
    /** -1 for a path. */
    port: number;
    /** 4 or 6 for TCP, -1 for a path, or the type of a datagram socket. */
    addressType: number | string;
    fd?: number;
    backlog?: number;
    options?: { addedModeBits?: number; ipv6Only?: boolean; reuseAddr?: boolean; reusePort?: boolean };
  }

  /** A socket that the primary keeps open for its members. */
  interface Service {
    members: Set<Worker>;
    add(worker: Worker): { handle?: object };
    remove(worker: Worker): void;
  }

  /** A server or a datagram socket in a worker. */
  interface Owner extends Emitter {
    dropMaxConnection?: boolean;
    maxConnections?: number;
    _connections?: number;
    address(): unknown;
    close(callback: Function): unknown;
  }

  /** A request has an `act`, and a `seq` if it wants a reply, which then has that as its `ack`. */
  interface Message {
    cmd?: string;
    act?: string;
    seq?: number;
    ack?: number;
    key?: string;
    place?: Place;
    info?: Omit<Place, 'backlog' | 'options'>;
    errno?: number;
    sockname?: Net.Address;
    accepted?: boolean;
  }

  type Reply = (message: Message, handle?: unknown) => unknown;
}
