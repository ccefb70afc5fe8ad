type CustomInspect = (this: any, depth: number, options: InspectOptions) => string;

/** A Blob is a list of these: bytes in memory, or a range of a file. */
type BlobPart =
  | Uint8Array
  | { length: number; subarray(start: number, end: number): BlobPart; chunks(): AsyncGenerator<Uint8Array, void> };

interface LazyFiles {
  'internal/web/streams/byob': typeof import('internal/web/streams/byob');
}
