// Sockets and name lookups.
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
}
