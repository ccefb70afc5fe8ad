// The types of `http` and its binding. Programs add to these objects freely, so each allows other properties.

declare namespace Http {
  type Open = Record<string | symbol, any>;
  type HeaderValue = string | number | readonly string[];
  type Error = NodeError;

  /** A `net.Socket`, or any Duplex standing in for one. */
  interface Socket extends Open {
    parser?: Parser | null;
  }

  interface Incoming extends Open {
    socket?: Socket | null;
  }

  interface Outgoing extends Open {
    socket?: Socket | null;
  }

  interface Request extends Outgoing {
    agent?: Agent;
    res?: Incoming | null;
  }

  interface Agent extends Open {
    sockets?: Record<string, Socket[]>;
    freeSockets?: Record<string, Socket[]>;
    requests?: Record<string, Request[]>;
  }

  type Server = Open;
  type ServerOptions = Open;
  type RequestOptions = Open;
  type AgentOptions = Open;

  interface ParserOptions {
    maxHeaderSize: number;
    /** 0 for no limit. */
    maxHeadersCount: number;
    lenient: boolean;
    relaxed: boolean;
    joinDuplicateHeaders: boolean;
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
    responses(): Outgoing[];
  }

  interface Handlers {
    onError(socket: Socket, error: Error): void;
    onUpgrade(socket: Socket, message: Incoming, head: Buffer): void;
  }

  type ExchangeHandler = (socket: Socket, req: Incoming, res: Outgoing) => void;

  interface ServerHandlers extends Handlers {
    wantsUpgrade(socket: Socket, req: Incoming): boolean;
    onLastResponse(socket: Socket): void;
    onMissingHost: ExchangeHandler;
    onExcessRequest: ExchangeHandler;
    onExpectation: ExchangeHandler;
    /** These two are called only once a diagnostics channel has a subscriber. */
    onRequestStart: ExchangeHandler;
    onResponseFinish: ExchangeHandler;
  }

  interface ClientHandlers extends Handlers {
    onInformation(socket: Socket, res: Incoming): void;
    onResponse(socket: Socket, res: Incoming, keepAlive: boolean): void;
    onComplete(socket: Socket): void;
  }
}

interface Bindings {
  http: {
    methods(): string[];
    isRequestTarget(path: string): boolean;
    isValidHeaderName(name: unknown): boolean;
    isValidHeaderValue(value: unknown, options?: { httpValidation?: string }): boolean;
    listHeaders(headers: object): [string, unknown][];
    validateHeaderName(name: unknown, label?: string): void;
    validateHeaderValue(name: string, value: unknown): void;

    defineIncoming(prototype: object, initReadable: Function): void;
    initIncoming(message: object): void;
    /** Resumes the socket if it was paused because the message's buffer was full. */
    wantBody(message: Http.Incoming): void;

    defineOutgoing(prototype: object): void;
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

    createServerParser(
      socket: Http.Socket,
      handlers: Http.ServerHandlers,
      options: Http.ParserOptions,
      server: Http.Server,
      messageOptions: object,
    ): Http.Parser;
    createClientParser(
      socket: Http.Socket,
      handlers: Http.ClientHandlers,
      options: Http.ParserOptions,
      method: string,
    ): Http.Parser;
  };
}
