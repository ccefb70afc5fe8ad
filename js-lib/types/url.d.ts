declare class URL {
  constructor(input: unknown, base?: unknown);
  static parse(input: unknown, base?: unknown): URL | null;
  static canParse(input: unknown, base?: unknown): boolean;
  href: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  hash: string;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
}

declare class URLSearchParams {
  constructor(init?: unknown);
  readonly size: number;
  append(name: string, value: string): void;
  get(name: string): string | null;
  [Symbol.iterator](): IterableIterator<[name: string, value: string]>;
}

interface Bindings {
  url: {
    URL: typeof URL;
    URLSearchParams: typeof URLSearchParams;
    isURL(value: unknown): value is URL;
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
    parseQuery(query: string, sep: string, eq: string, limit: number, decode?: Function): Record<string, string | string[]>;
    stringifyQuery(object: object, sep: string, eq: string, encode?: Function): string;
  };
}
