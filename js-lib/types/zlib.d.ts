type ZlibKind =
  | `${'Deflate' | 'Inflate'}${'' | 'Raw'}`
  | 'Gzip'
  | 'Gunzip'
  | 'Unzip'
  | `${'Brotli' | 'Zstd'}${'Compress' | 'Decompress'}`;
type ZlibJob = ReturnType<typeof import('internal/zlib/options').open>;

type ZlibOptions = StreamOptions & { params?: object } & Partial<
    Record<
      | 'chunkSize'
      | 'dictionary'
      | 'finishFlush'
      | 'flush'
      | 'info'
      | 'level'
      | 'maxOutputLength'
      | 'memLevel'
      | 'pledgedSrcSize'
      | 'rejectGarbageAfterEnd'
      | 'strategy'
      | 'windowBits',
      unknown
    >
  >;

interface ZlibStream extends Transform {
  bytesWritten: number;
  close(callback?: Done): void;
  flush(kind?: unknown, callback?: Function): void;
  params?(level: unknown, strategy: unknown, callback?: Function): void;
  reset(): void;
  _chunkSize: number;
  readonly _closed: boolean;
  _handle: ZlibHandle | null;
  _job: ZlibJob;
  _level: number;
  readonly _outBuffer: Buffer;
  _outOffset: number;
  /** The next step of a write whose output nobody is reading yet. */
  _stalled?: () => void;
  _strategy: number;
  _processChunk(chunk: Buffer, mode: number, done?: Done): Buffer | void;
}

interface LazyFiles {
  'internal/zlib/streams': typeof import('internal/zlib/streams');
}

interface ZlibSettings {
  kind: ZlibKind;
  dictionary: ArrayBufferView | ArrayBuffer | undefined;
  chunkSize: number;
  rejectJunk: boolean;
  level: number;
  windowBits: number;
  memLevel: number;
  strategy: number;
  params: [key: number, value: number][];
  pledgedSize: number | undefined;
}

interface ZlibHandle {
  /** One trip to the pool, on new input or on what is left of the last. */
  step(
    input: ArrayBufferView | ArrayBuffer | undefined,
    flush: number,
    callback: (error: Error | null, output: Buffer, next: number) => void,
  ): void;
  stepSync(input: ArrayBufferView | undefined, flush: number): [output: Buffer, next: number];
  writeSync?: Function;
  /** All the trips for `input`, once with each flush mode. */
  process(
    input: ArrayBufferView | ArrayBuffer,
    flushes: number[],
    limit: number,
    callback: (error: Error | null, output: Buffer) => void,
  ): void;
  processSync(input: ArrayBufferView | ArrayBuffer, flush: number, limit: number): Buffer;
  reset(): void;
  setLevel(level: number, strategy: number): void;
  bytesRead(): number;
  close(): void;
}

interface Bindings {
  zlib: {
    open(settings: ZlibSettings): ZlibHandle;
    crc32(data: ArrayBufferView, start: number): number;
    constants: Record<string, number>;
    codes: Record<string, number | string>;
  };
}
