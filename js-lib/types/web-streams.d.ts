// The insides of web streams, from `bindings/src/web_streams`.

type ReadResult = { value: any; done: boolean };
type QueuingRule = import('internal/web/streams/strategy').Strategy;
type ByteOutlet = InstanceType<typeof import('internal/web/streams/byte-outlet').ByteOutlet>;

/** Its promise is made only if somebody asks, and is never reported as an unhandled rejection. */
interface Outcome {
  readonly promise: Promise<void>;
}

interface Source {
  pull?: (controller: unknown) => unknown;
  /** Does not throw. */
  cancel?: (reason: unknown) => Promise<unknown> | void;
}

/** Who waits for one read. Exactly one method is called, perhaps before `read` returns. */
interface Taker<Chunk = unknown> {
  take(chunk: Chunk): void;
  /** A read into a view gets the view back. */
  end(view?: Chunk): void;
  fail(error: unknown): void;
}

/** The inside of a ReadableStream. */
interface Outlet {
  readonly state: 'readable' | 'closed' | 'errored';
  readonly error: unknown;
  /** Whether the source may still enqueue and close. */
  readonly isOpen: boolean;
  readonly isBytes: boolean;
  readonly isLocked: boolean;
  readonly isDisturbed: boolean;
  /** How many reads wait. */
  readonly waiting: number;
  readonly desiredSize: number | null;
  /** What `pull` is given. */
  readonly controller: unknown;
  /** Settles with the stream, whoever holds the lock. */
  readonly outcome: Outcome;
  setController(controller: unknown): void;
  /** Takes what the source's `start` returned. */
  start(result?: unknown): this;
  disturb(): void;
  /** Gives the lock's `closed`. */
  acquire(): Outcome;
  release(isWatched?: boolean): void;
  read(taker: Taker<any>): void;
  nextResult(): Promise<ReadResult>;
  enqueue(chunk: unknown): void;
  close(): void;
  fail(error: unknown): void;
  cancel(reason: unknown): Promise<void>;

  // The rest is for ByteOutlet, which keeps its own queue.
  readonly total: number;
  /** Adds to `total`. */
  count(bytes: number): void;
  refill(): void;
  /** After something has left the queue. */
  drained(): void;
  enlist(taker: Taker<any>): void;
  /** These two answer the first read that waits. */
  give(chunk: unknown): void;
  giveEnd(view: unknown): void;
}

interface Sink {
  write?: (chunk: unknown, controller: unknown) => unknown;
  /** These two do not throw. */
  close(): Promise<unknown>;
  abort(reason: unknown): Promise<unknown>;
}

/** The inside of a WritableStream. */
interface Inlet {
  /** An erroring stream waits for the sink to finish what it is doing. */
  readonly state: 'writable' | 'erroring' | 'errored' | 'closed';
  readonly error: unknown;
  readonly isOver: boolean;
  readonly isLocked: boolean;
  /** The result of `close`, until the sink has answered it. */
  readonly closing: Promise<void> | undefined;
  readonly desiredSize: number | null;
  readonly aborter: AbortController;
  /** Settles with the stream, whoever holds the lock. */
  readonly outcome: Outcome;
  setController(controller: unknown): void;
  /** Takes what the sink's `start` returned. */
  start(result?: unknown): this;
  acquire(): { ready: Outcome; closed: Outcome };
  release(isWatched?: boolean): void;
  write(chunk: unknown, receipt: { resolve(): void; reject(error: unknown): void }): void;
  send(chunk: unknown): Promise<void>;
  close(): Promise<void>;
  fail(error: unknown): void;
  abort(reason: unknown): Promise<void>;
}

/** Takes the writes of an inlet and the pulls of an outlet. */
interface Junction {
  /** The readable side has not asked for more. */
  readonly isBlocked: boolean;
  setController(controller: unknown): void;
  /** Transforms no more chunks. False if that was so already. */
  retire(): boolean;
  enqueue(chunk: unknown): void;
  fail(error: unknown): void;
  failInput(error: unknown): void;
}

/** Moves chunks between two locked streams. */
interface Pump {
  start(): void;
  /** Reads no more. False if that was so already. */
  stop(): boolean;
  /** Calls `then` a microtask after the last write is over. */
  afterWrites(then: () => void): void;
  /** Writes no more. */
  finish(): void;
}

interface Bindings {
  web_streams: {
    Outlet: new (source: Source, strategy: QueuingRule, isBytes?: boolean) => Outlet;
    Inlet: new (sink: Sink, strategy: QueuingRule) => Inlet;
    Junction: new (inlet: Inlet, outlet: Outlet, transform?: (chunk: unknown, controller: unknown) => unknown) => Junction;
    Pump: new (outlet: Outlet, inlet: Inlet) => Pump;
    /** Locks the stream. */
    Iteration: new (
      outlet: Outlet,
      preventCancel: boolean,
    ) => { next(): Promise<ReadResult>; leave(value: unknown): Promise<ReadResult> };
  };
}
