// The bindings behind util, assert, console, path, os, url and querystring.

type TypeTest = (value: unknown) => boolean;

interface Bindings {
  inspect: {
    inspect: ((value: unknown, options?: any, depth?: number, colors?: boolean) => string) & Record<string, any>;
    format(...args: unknown[]): string;
    formatWithOptions(options: object, ...args: unknown[]): string;
    stripVTControlCharacters(text: string): string;
    /** The terminal columns that `text` takes. */
    stringWidth(text: string): number;
  };
  types: Record<`is${string}`, TypeTest>;
  util: {
    isDeepEqual(actual: unknown, expected: unknown): boolean;
    isDeepStrictEqual(actual: unknown, expected: unknown, skipPrototype?: boolean): boolean;
    isPartialDeepStrictEqual(actual: unknown, expected: unknown): boolean;
    parseEnv(content: string): Record<string, string>;
    /** 1 marks a line that only `actual` has, -1 one that only `expected` has. */
    diffLines(actual: string[], expected: string[], ignoreCommas: boolean): [edit: number, line: string][];
    /** The source line and column of the innermost user frame. */
    callerSource(): [line: string, column: number] | undefined;
    callerPosition(): [file: string, line: number, column: number] | undefined;
    noteFailure(message: string): void;
    /** Whether the run is being explored or replayed, so that its output must not depend on the real clock. */
    isRepeatable: boolean;
  };
  console: {
    console: Record<string, any>;
    /** New methods for `Console.prototype`. */
    methods(): Record<string, Function>;
    attach(console: object, stdout: object, stderr: object, groupIndentation: number): void;
    isConsole: TypeTest;
    /** Has the method that `name` stands for publish to a diagnostics channel. */
    observe(name: string, channel: object): void;
    wantsColors(fd: number): boolean;
    colorDepth(): number;
    preview(collection: object): [hasKeys: boolean, entries: [unknown, unknown][]];
  };
  path: Record<string, any>;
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
  url: {
    URL: any;
    URLSearchParams: any;
    isURL: TypeTest;
    domainToASCII(domain: string): string;
    domainToUnicode(domain: string): string;
    /** Empty if `host` cannot be converted. */
    toPunycode(host: string): string;
    remainingItems(iterator: object): unknown[];
    pathToFileURL(path: string, options?: object): URL;
    fileURLToPath(url: unknown, options?: object): string;
    fileURLToPathBuffer(url: unknown, options?: object): Buffer;
    escape(value: unknown): string;
    unescape(text: string): string;
    unescapeBuffer(text: string, decodeSpaces?: boolean): Buffer;
    parseQuery(query: string, sep: string, eq: string, limit: number, decode?: Function): Record<string, any>;
    stringifyQuery(object: object, sep: string, eq: string, encode?: Function): string;
  };
}

interface PropertyDescriptor {
  /** Keeps a polluted `Object.prototype` from adding `get` or `set`. */
  __proto__?: null;
}
