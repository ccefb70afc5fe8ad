// The types of `http` and its binding.

declare namespace Http {
  type HeaderValue = string | number | readonly string[];
  type Headers = Record<string, HeaderValue | undefined>;

  /** A `net.Socket`, or any Duplex standing in for one, with what `http` adds to it. */
  interface Socket<Message extends Outgoing = Outgoing> extends Net.Socket {
    parser: Parser | null;
    _httpMessage: Message | null;
  }

  interface ServerSocket extends Socket<Response> {
    server: Server;
    /** The same as `parser`, which programs are known to overwrite. */
    _httpParser: Parser;
  }

  interface ClientSocket extends Socket<Request> {
    /** The agent that owns it, and the options that it was made with. */
    _pool: { agent: Agent; options: PooledOptions };
  }

  interface Incoming extends Readable {
    aborted: boolean;
    client: Socket | null | undefined;
    complete: boolean;
    connection: Socket | null | undefined;
    headers: Record<string, string>;
    headersDistinct: Record<string, string[]>;
    trailersDistinct: Record<string, string[]>;
    httpVersion: string;
    httpVersionMajor: number;
    httpVersionMinor: number;
    method: string | null;
    rawHeaders: string[];
    rawTrailers: string[];
    req: Request;
    readonly signal: AbortSignal;
    socket: Socket | null | undefined;
    statusCode: number | null;
    statusMessage: string | null;
    trailers: Record<string, string>;
    url: string;
    setTimeout(msecs: number, callback?: Function): this;
    _abortController?: AbortController;
    _consuming: boolean;
    /** The connection closed before the exchange was over. */
    _cutOff?: boolean;
    _addHeaderLine(name: string, value: string, target: object): void;
    _addHeaderLines(lines: string[], count: number): void;
    _dump(): void;
  }

  interface OutgoingOptions extends ParserSettings {
    highWaterMark?: number | null;
    rejectNonStandardBodyWrites?: boolean;
    uniqueHeaders?: unknown;
  }

  interface Outgoing extends Emitter {
    readonly closed: boolean;
    connection: Socket | null;
    destroyed: boolean;
    errored: unknown;
    finished: boolean;
    readonly headersSent: boolean;
    shouldKeepAlive: boolean;
    socket: Socket | null;
    useChunkedEncodingByDefault: boolean;
    writable: boolean;
    writableCorked: number;
    readonly writableEnded: boolean;
    readonly writableFinished: boolean;
    readonly writableHighWaterMark: number;
    readonly writableObjectMode: boolean;
    appendHeader(name: string, value: HeaderValue): this;
    cork(): void;
    destroy(cause?: unknown): this;
    end(chunk?: unknown): this;
    flushHeaders(): void;
    getHeader(name: string): HeaderValue | undefined;
    getHeaderNames(): string[];
    getHeaders(): Headers;
    getRawHeaderNames(): string[];
    pipe(): void;
    removeHeader(name: string): void;
    setHeader(name: string, value: unknown): this;
    /** Takes a `Map`, or anything else that iterates like `Headers`. */
    setHeaders(headers: Map<string, HeaderValue>): this;
    setTimeout(msecs: number, callback?: Function): this;
    uncork(): void;
    _closed: boolean;
    _defaultKeepAlive: boolean;
    _header: string | null;
    _headerSent: boolean;
    _highWaterMark?: number | null;
    _last: boolean;
    _removedConnection: boolean;
    _removedContLen: boolean;
    _removedTE: boolean;
    _implicitHeader(): void;
    _renderHeaders(): Headers;
    _send(data: string): boolean;
    _storeHeader(firstLine: string, headers?: unknown): void;
    _writeRaw(data: string, encoding: string, callback?: Function): boolean;
  }

  interface Response extends Outgoing {
    statusCode: number;
    statusMessage: string | undefined;
    assignSocket(socket: Socket): void;
    detachSocket(socket: Socket): void;
    writeContinue(callback?: Function): void;
    writeEarlyHints(hints: Record<string, string | string[]>, callback?: Function): void;
    writeHead(statusCode: number, reason?: unknown, headers?: unknown): this;
    writeHeader(statusCode: number, reason?: unknown, headers?: unknown): this;
    writeInformation(statusCode: number, headers?: object, callback?: Function): boolean;
    writeProcessing(callback?: Function): void;
    _expect_continue: boolean;
    _sent100: boolean;
  }

  interface RequestOptions extends Tls.Options, OutgoingOptions {
    agent?: Agent | false | null;
    auth?: string;
    createConnection?: Agent['createConnection'];
    defaultPort?: number;
    headers?: Headers | string[];
    hostname?: string;
    method?: string | null;
    protocol?: string;
    setDefaultHeaders?: boolean;
    setHost?: boolean;
    socketPath?: string;
    _agentKey?: string;
    _defaultAgent?: Agent;
  }

  type PooledOptions = RequestOptions & { _agentKey: string };
  type SocketCallback = (error: Error | null, socket: ClientSocket) => void;

  interface Request extends Outgoing, ParserSettings {
    aborted: boolean;
    agent: Agent | undefined;
    host: string;
    method: string;
    parser: Parser | null;
    path: string;
    protocol: string;
    res: Incoming | null;
    reusedSocket: boolean;
    socket: ClientSocket | null;
    socketPath?: string;
    timeout?: number;
    timeoutCb: Function | null;
    upgradeOrConnect: boolean;
    abort(): void;
    clearTimeout(callback?: Function): void;
    onSocket(socket: ClientSocket | undefined, cause?: Error): void;
    setNoDelay(noDelay?: boolean): void;
    setSocketKeepAlive(enable?: boolean, initialDelay?: number): void;
    readonly _ended: boolean;
    _path: string;
    _pooled: boolean;
    /** While it is queued: its options, and the async context to resume it in. */
    _waiting?: { options: RequestOptions; resource: { runInAsyncScope(action: () => void): unknown } };
  }

  type Environment = Record<string, string | undefined>;

  interface AgentOptions extends RequestOptions {
    agentKeepAliveTimeoutBuffer?: number;
    keepAliveMsecs?: number;
    maxCachedSessions?: number;
    maxFreeSockets?: number;
    maxSockets?: number;
    maxTotalSockets?: number;
    proxyEnv?: Environment;
    scheduling?: string;
  }

  interface Agent extends Emitter {
    agentKeepAliveTimeoutBuffer: number;
    defaultPort: number;
    freeSockets: Record<string, ClientSocket[]>;
    keepAlive: boolean;
    keepAliveMsecs: number;
    maxFreeSockets: number;
    maxSockets: number;
    maxTotalSockets: number;
    options: AgentOptions;
    protocol: string;
    requests: Record<string, Request[]>;
    scheduling: string;
    sockets: Record<string, ClientSocket[]>;
    totalSocketCount: number;
    /** The old form has a host, a port and a local address in place of options. */
    addRequest(req: Request, target: RequestOptions | string, port?: number, localAddress?: string): void;
    createConnection(...args: unknown[]): Net.Socket | undefined;
    createSocket(req: Request, options: RequestOptions, callback: SocketCallback): void;
    destroy(): void;
    getName(options?: RequestOptions): string;
    keepSocketAlive(socket: ClientSocket): boolean;
    removeSocket(socket: ClientSocket, options: RequestOptions): void;
    reuseSocket(socket: ClientSocket, req: Request): void;
    _proxy?: Proxy;
  }

  interface Proxy {
    connect(): Net.Socket;
    readdress(req: Request, options: RequestOptions): string[][];
    serves(options: RequestOptions): boolean;
    tunnel(options: RequestOptions, secure: (tunnel: Net.Socket) => Net.Socket, done: Function): undefined;
  }

  interface SecureAgent extends Agent {
    maxCachedSessions: number;
    _sessionCache: { map: Record<string, Buffer>; list: string[] };
    _cacheSession(name: string, session: Buffer): void;
    _evictSession(name: string): void;
    _getSession(name: string): Buffer | undefined;
  }

  /** What a server and a request alike can say about their parser. */
  interface ParserSettings {
    httpValidation?: string;
    insecureHTTPParser?: boolean;
    joinDuplicateHeaders?: boolean;
    maxHeaderSize?: number;
    maxHeadersCount?: number | null;
  }

  interface ServerSettings extends ParserSettings {
    connectionsCheckingInterval: number;
    headersTimeout: number;
    keepAliveTimeout: number;
    keepAliveTimeoutBuffer: number;
    rejectNonStandardBodyWrites: boolean;
    requestTimeout: number;
    requireHostHeader: boolean;
    shouldUpgradeCallback(req: Incoming): unknown;
  }

  interface ServerOptions extends Partial<ServerSettings>, Tls.Options, OutgoingOptions {
    IncomingMessage?: Function;
    ServerResponse?: Function;
    optimizeEmptyRequests?: boolean;
  }

  interface Server extends Net.Server, ServerSettings {
    httpAllowHalfOpen: boolean;
    maxRequestsPerSocket: number;
    timeout: number;
    closeAllConnections(): void;
    closeIdleConnections(): void;
    setTimeout(msecs: number, callback?: Function): this;
    /** Absent on a server that only borrows the connection listener. */
    _http?: { sockets: Set<ServerSocket>; messageOptions: object };
    /** The timer that checks the connections, under `kConnectionsCheckingInterval`. */
    [sweeper: symbol]: unknown;
  }

  interface Parser {
    /** The message whose head was read last, until it is over. */
    readonly incoming: Incoming | null;
    /** Takes reads straight from the socket's stream, where that is possible. */
    consume(): void;
    execute(chunk: Uint8Array | string): void;
    /** Reports the end of the input, and tells whether it came at a proper place. */
    finish(): boolean;
    free(): void;
    /** Resumes a server's socket that was paused for its responses' sake. */
    relieve(): void;
    isIdle(): boolean;
    /** Tells, once, that the message being read is past one of these limits. */
    expire(headMs: number, messageMs: number): boolean;
    /** A server's exchanges whose response has not finished, oldest first. */
    requests(): Incoming[];
    responses(): Response[];
  }

  interface Handlers<Kind> {
    onError(socket: Kind, error: NodeError): void;
    onUpgrade(socket: Kind, message: Incoming, head: Buffer): void;
  }

  type ExchangeHandler = (socket: ServerSocket, req: Incoming, res: Response) => void;

  interface ServerHandlers extends Handlers<ServerSocket> {
    wantsUpgrade(socket: ServerSocket, req: Incoming): boolean;
    onLastResponse(socket: ServerSocket): void;
    onMissingHost: ExchangeHandler;
    onExcessRequest: ExchangeHandler;
    onExpectation: ExchangeHandler;
    /** These two are called only once a diagnostics channel has a subscriber. */
    onRequestStart: ExchangeHandler;
    onResponseFinish: ExchangeHandler;
  }

  /** A client's socket for as long as a request is on it. */
  type BusySocket = ClientSocket & { _httpMessage: Request };

  interface ClientHandlers extends Handlers<BusySocket> {
    onInformation(socket: BusySocket, res: Incoming): void;
    /** Disposes of a request that has got no socket, or can no longer use the one that it got. */
    abandon(req: Request, socket: ClientSocket | undefined, failure: Error | undefined): void;
    /** Gives the socket that the request is yet to get a listener for 'timeout'. */
    awaitTimeout(req: Request, listener: Function): void;
    closeAfterWrites(socket: Socket): void;
    /** Called only once a diagnostics channel has a subscriber. */
    publishResponse(req: Request, res: Incoming): void;
  }

  /** What only some requests need while they are constructed. */
  interface RequestHandlers {
    basicCredentials(auth: string): string;
    connectWithoutAgent(req: Request, options: RequestOptions): void;
    destroyOnAbort(req: Request, signal: AbortSignal): void;
    examine(req: Request): void;
    publishProgress(req: Request): void;
    timerDuration(msecs: number, name: string): number;
  }

  interface AgentHandlers {
    /** Makes a socket for a request that has found no free one. */
    connect(agent: Agent, req: Request, options: RequestOptions): void;
    /** Has a request wait, since the agent may make no more sockets. */
    enqueue(agent: Agent, req: Request, options: RequestOptions, name: string): void;
    /** Makes a socket for a queued request, now that one of the origin `name` has gone. */
    fillVacancy(agent: Agent, name: string, options: RequestOptions): void;
    logReuse?(req: Request): void;
    onIdleError(this: ClientSocket): void;
  }
}

interface Bindings {
  http: {
    methods(): string[];
    createReader(readsRequests: boolean, maxHeadBytes: number, isLenient: boolean): StandaloneReader;
    isValidHeaderName(name: unknown): boolean;
    isValidHeaderValue(value: unknown, options?: { httpValidation?: string }): boolean;
    listHeaders(headers: object): [string, unknown][];
    validateHeaderName(name: unknown, label?: string): void;
    validateHeaderValue(name: string, value: unknown): void;

    defineIncoming(prototype: object, initReadable: Function, windUp: Function): void;
    initIncoming(message: object): void;

    /** Gives the socket what has been written in this tick, corked. */
    handOver(message: object): void;
    defineOutgoing(prototype: object, getDefaultHighWaterMark: Function): void;
    defineResponse(prototype: object, statusCodes: Record<number, string>): void;
    initOutgoing(message: object, options?: object): void;
    initResponse(response: object, request: object): void;
    attachSocket(message: Http.Outgoing, socket: Http.Socket): void;
    /** Sends the writes that have been gathered into one chunk, unless the message is corked. */
    closeChunk(message: Http.Outgoing): void;
    /** Emits 'drain' if a write has asked for it. */
    emitDrain(message: Http.Outgoing): void;
    /** Marks the message as destroyed and emits 'close', once. */
    emitClose(message: Http.Outgoing): void;

    setParserDefaults(maxHeaderSize: number, isLenient: boolean): void;
    /** Checks the parser's options and copies them to a server or a request. */
    adoptParserOptions(owner: Http.ParserSettings, options: Http.ParserSettings): void;
    createServerParser(
      socket: Http.Socket,
      handlers: Http.ServerHandlers,
      server: Http.Server,
      messageOptions: object,
    ): Http.Parser;

    defineUrlMaker(maker: (text: string) => URL): void;
    urlToHttpOptions(url: URL): Http.RequestOptions;
    /** Merges `(url?, options?, callback?)` into a fresh options object and the callback. */
    requestArguments(first: unknown, second: unknown, third: unknown): { options: Http.RequestOptions; callback: unknown };
    defineRequest(prototype: object, module: object, handlers: Http.RequestHandlers): void;
    initRequest(req: object, url: unknown, options: unknown, listener: unknown): void;

    defineExchange(handlers: Http.ClientHandlers, socketListeners: Record<string, Function>): void;
    /** Takes the parser off a socket. `atEnd` says that no more input will come, which completes a body of no length. */
    stopParsing(socket: Http.ClientSocket, atEnd: boolean): void;
    /** Removes the listeners that outlast the parser. */
    leaveSocket(socket: Http.ClientSocket): void;
    /** Passes the socket's next 'timeout' on to the request. */
    watchTimeout(req: Http.Request): void;

    defineAgent(prototype: object, handlers: Http.AgentHandlers): void;
    /** The options that a socket for `req` is made with. The agent's own win. */
    socketOptions(agent: Http.Agent, req: Http.Request, requested: Http.RequestOptions): Http.RequestOptions;
    /** The options that `names` lists, joined by colons. Those that are missing are empty. */
    joinOptions(options: object, names: readonly string[], spell: (value: unknown, name: string) => string): string;
    assignSocketTo(agent: Http.Agent, req: Http.Request, socket: Http.ClientSocket): void;
    unqueue(agent: Http.Agent, name: string, req: Http.Request): void;
    /** The listeners of an agent's 'free' and of its sockets'. */
    onAgentFree: Function;
    onSocketFree: Function;
  };
}

interface LazyFiles {
  'internal/http/proxy': typeof import('internal/http/proxy');
}

/** Each method returns whether to read on. */
interface StandaloneListener {
  onHead(
    head: { method: string; status: number; text: string; major: number; minor: number; upgrade: boolean; keepAlive: boolean },
    headers: string[],
  ): boolean;
  onBody(piece: Buffer): boolean;
  onEnd(trailers: string[]): boolean;
  onFault(code: string, reason: string): boolean;
}

interface StandaloneReader {
  feed(chunk: Uint8Array, listener: StandaloneListener): number;
  finish(listener: StandaloneListener): boolean;
  skipBody(): void;
}
