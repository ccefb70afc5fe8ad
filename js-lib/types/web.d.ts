type CustomInspect = (this: any, depth: number, options: InspectOptions) => string;

/** A Blob is a list of these: bytes in memory, or a range of a file. */
type BlobPart =
  | Uint8Array
  | { length: number; subarray(start: number, end: number): BlobPart; chunks(): AsyncGenerator<Uint8Array, void> };

interface LazyFiles {
  'internal/web/streams/for-duplex': typeof import('internal/web/streams/for-duplex');
  'internal/web/streams/for-readable': typeof import('internal/web/streams/for-readable');
  'internal/web/streams/for-writable': typeof import('internal/web/streams/for-writable');
  'internal/web/url-pattern/class': typeof import('internal/web/url-pattern/class');
}

/** Names and values are converted to strings, and checked. */
interface HeaderList {
  append(name: unknown, value: unknown): void;
  set(name: unknown, value: unknown): void;
  delete(name: unknown): void;
  get(name: unknown): string | null;
  has(name: unknown): boolean;
  addDefaults(mode: string, isSecure: boolean, referrer?: string): void;
  cookies(): string[];
  /** These two give names and values in turn. */
  sorted(): string[];
  spelled(): string[];
  /** Differs after any change. */
  changes(): number;
  copy(): HeaderList;
}

type FetchBody = InstanceType<typeof import('internal/web/fetch/body').Body>;
type Exchange = InstanceType<typeof import('internal/web/fetch/exchange').Exchange>;

interface Dispatcher {
  isMockActive?: boolean;
  dispatch(options: object, handler: object): unknown;
}

interface RequestSettings {
  referrer: string;
  referrerPolicy: string;
  mode: string;
  credentials: string;
  cache: string;
  redirect: string;
  integrity: string;
  keepalive: boolean;
  dispatcher: Dispatcher | undefined;
}

interface RequestState {
  method: string;
  url: URL;
  headers: HeaderList;
  body: FetchBody | null;
  signal: AbortSignal | undefined;
  settings: RequestSettings;
}

interface ResponseState {
  status: number;
  statusText: string;
  headers: HeaderList;
  body: FetchBody | null;
  type: string;
  url: URL | undefined;
  redirected: boolean;
  /** Whether a program may not change the headers. */
  isFrozen: boolean;
}

/** Where a body comes from. */
interface Flow {
  resume(): void;
  abort(reason: unknown): void;
}

/** Where a body goes. A chunk is in memory of its own. */
interface BodySink {
  /** False asks for a pause, until the flow is resumed. */
  push(chunk: Uint8Array): boolean;
  end(): void;
  fail(error: unknown): void;
}

/** Who is told of a response. */
interface Receiver {
  onHead(status: number, statusText: string, headers: HeaderList): void;
  onBody(chunk: Uint8Array): boolean;
  onEnd(): void;
  onError(cause: unknown): void;
  /** Present if the request asks to leave HTTP. Follows `onHead`. */
  onUpgrade?(socket: Duplex, rest: Buffer): void;
}

interface Bindings {
  fetch: {
    newHeaderList(): HeaderList;
    composeRequest(
      start: string,
      host: string,
      headers: HeaderList,
      connection: string,
      length?: number,
      body?: Uint8Array,
    ): Buffer;
    newResponseReader(maxHeadBytes: number): {
      feed(chunk: Uint8Array, listener: object): number;
      finish(): boolean;
      skipBody(): void;
    };
    composeFrame(opcode: number, payload: Uint8Array, key: number): Buffer;
    newFrameReader(): { feed(chunk: Uint8Array, listener: object): void };
  };
}

type Blob = InstanceType<typeof import('internal/buffer/blob').Blob>;
