interface ZlibSettings {
  kind: string;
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
