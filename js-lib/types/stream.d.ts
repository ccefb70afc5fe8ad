/** A write that waits its turn. */
interface QueuedWrite<Chunk = Buffer | string> {
  chunk: Chunk;
  encoding: string;
}

interface StreamOptions {
  allowHalfOpen?: boolean;
  autoDestroy?: boolean;
  decodeStrings?: boolean;
  emitClose?: boolean;
  encoding?: string | null;
  highWaterMark?: number | null;
  readableHighWaterMark?: number;
  writableHighWaterMark?: number;
  objectMode?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  readable?: boolean;
  writable?: boolean;
  signal?: AbortSignal;
}

interface FinishedOptions {
  readable?: boolean;
  writable?: boolean;
  error?: boolean;
  cleanup?: boolean;
  signal?: AbortSignal;
}

/** What `_readableState` and `_writableState` have in common. */
interface StreamState {
  autoDestroy: boolean;
  closed: boolean;
  closeEmitted: boolean;
  constructed: boolean;
  defaultEncoding: string;
  destroyed: boolean;
  emitClose: boolean;
  ended: boolean;
  errored: Error | null;
  errorEmitted: boolean;
  highWaterMark: number;
  length: number;
  objectMode: boolean;
  sync: boolean;
}

interface ReadableState extends StreamState {
  awaitDrainWriters: Writable | Set<Writable> | null;
  dataEmitted: boolean;
  decoder: object | null;
  encoding: string | null;
  endEmitted: boolean;
  flowing: boolean | null;
  multiAwaitDrain: boolean;
  needReadable: boolean;
  pipes: Writable[];
  readable?: boolean;
  reading: boolean;
  readingMore: boolean;
  resumeScheduled: boolean;
}

interface WritableState extends StreamState {
  corked: number;
  ending: boolean;
  finalCalled: boolean;
  finished: boolean;
  needDrain: boolean;
  pendingcb: number;
  prefinished: boolean;
  writable?: boolean;
  writing: boolean;
}

/** The bare `Stream` class. */
interface Stream extends Emitter {
  pipe<T extends Writable>(destination: T, options?: { end?: boolean }): T;
}

interface Destroyable extends Stream, AsyncDisposable {
  closed: boolean;
  destroyed: boolean;
  errored: Error | null;
  destroy(error?: unknown, callback?: Function): this;
  _construct?(callback: Done): void;
  _destroy(error: Error | null, callback: Done): void;
  _undestroy(): void;
}

interface Readable extends Destroyable, AsyncIterable<any> {
  _readableState: ReadableState;
  readable: boolean;
  readableAborted: boolean;
  readableDidRead: boolean;
  readableEncoding: string | null;
  readableEnded: boolean;
  readableFlowing: boolean | null;
  readableHighWaterMark: number;
  readableLength: number;
  readableObjectMode: boolean;
  isPaused(): boolean;
  pause(): this;
  push(chunk: unknown, encoding?: string): boolean;
  /** In object mode, a chunk is whatever the program pushed. */
  read<Chunk = Buffer>(size?: number): Chunk | null;
  resume(): this;
  setEncoding(encoding: string): this;
  unpipe(destination?: Writable): this;
  unshift(chunk: unknown, encoding?: string): boolean;
  wrap(old: AnyStream): this;
  _read(size: number): void;
}

interface Writable extends Destroyable {
  _writableState: WritableState;
  /** Standard output and error, which a pipe does not end. */
  _isStdio?: boolean;
  writable: boolean;
  writableAborted: boolean;
  writableBuffer: QueuedWrite[];
  writableCorked: number;
  writableEnded: boolean;
  writableFinished: boolean;
  writableHighWaterMark: number;
  writableLength: number;
  writableNeedDrain: boolean;
  writableObjectMode: boolean;
  cork(): void;
  uncork(): void;
  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this;
  write(chunk: unknown, encoding?: unknown, callback?: unknown): boolean;
  setDefaultEncoding(encoding: string): this;
  _final?(callback: Done): void;
  _write(chunk: Buffer | string, encoding: string, callback: Done): void;
  _writev?(chunks: QueuedWrite[], callback: Done): void;
}

interface Duplex extends Readable, Writable {
  allowHalfOpen: boolean;
}

type Transformed = (error?: Error | null, chunk?: unknown) => void;

interface Transform extends Duplex {
  _flush?(callback: Transformed): void;
  _transform(chunk: Buffer | string, encoding: string, callback: Transformed): void;
}

/** A stream of ours, one from a package, or an HTTP message. Which members it has is found out at run time. */
interface AnyStream extends Emitter, Partial<Omit<Duplex, keyof Emitter | Chaining>> {
  destroy?(error?: unknown): unknown;
  end?(chunk?: unknown): unknown;
  pause?(): unknown;
  resume?(): unknown;
  unpipe?(destination?: Writable): unknown;
  close?(): unknown;
  objectMode?: boolean;
  // These tell HTTP messages from other streams.
  abort?(): unknown;
  aborted?: boolean;
  req?: AnyStream | null;
  setHeader?: Function;
  socket?: unknown;
  upgradeOrConnect?: boolean;
  _closed?: boolean;
  _consuming?: boolean;
}
type Chaining = 'destroy' | 'end' | 'pause' | 'resume' | 'unpipe' | 'wrap' | 'setEncoding' | 'setDefaultEncoding';

/** A value of the program's that is still to be tested for being a stream. */
type MaybeStream = Partial<AnyStream> | null | undefined;

/** What a stream's constructor takes. `T` is the stream that the hooks are methods of. */
type StreamSetup<T> = StreamOptions &
  ThisType<T> & {
    [Hook in keyof T as Hook extends `_${infer Name extends HookName}` ? Name : never]?: T[Hook];
  };
type HookName = 'construct' | 'destroy' | 'read' | 'write' | 'writev' | 'final' | 'transform' | 'flush';

interface Bindings {
  stream: {
    defineReadable(prototype: object): void;
    defineWritable(prototype: object): void;
    defineTransform(prototype: object): void;
    definePassThrough(prototype: object): void;
    /** Makes the `data` listener that writes to `destination`, and calls `onFull` when that wants no more. */
    forwarder(destination: object, onFull: () => void): (chunk: unknown) => void;
    puller(stream: object, iterator: object, isAsync: boolean): () => void;
    defineReader(
      iterator: object,
      stream: object,
      watch: (wake: () => void, onOver: (error: unknown) => void) => (leftEarly: boolean, hasFailed: boolean) => void,
    ): void;
    stateClass(readable: boolean): Function;
    initReadable(stream: object, options?: object): void;
    initWritable(stream: object, options?: object): void;
    initDuplex(stream: object, options?: object): void;
    /** Destroys the stream with the error. Without `autoDestroy` it is only emitted, on a tick if `defer`. */
    errorOrDestroy(stream: object, error: unknown, defer?: boolean): void;
    getDefaultHighWaterMark(objectMode?: boolean): number;
    setDefaultHighWaterMark(objectMode: boolean, mark: number): void;
  };
}
