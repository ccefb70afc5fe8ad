type NumberFormat = `${'Int' | 'UInt'}${8 | `${16 | 32}${'BE' | 'LE'}`}` | `${'Float' | 'Double'}${'BE' | 'LE'}`;
type NumberReaders = Record<`read${NumberFormat}`, (offset?: number) => number>;
type NumberWriters = Record<`write${NumberFormat}`, (value: number, offset?: number) => number>;

interface Buffer extends Uint8Array<ArrayBuffer>, NumberReaders, NumberWriters {
  compare(other: Uint8Array): number;
  copy(target: Uint8Array, targetStart?: number, start?: number, end?: number): number;
  equals(other: Uint8Array): boolean;
  includes(value: string | number | Uint8Array, from?: number): boolean;
  indexOf(value: string | number | Uint8Array, from?: number): number;
  readUIntBE(offset: number, size: number): number;
  slice(start?: number, end?: number): Buffer;
  subarray(start?: number, end?: number): Buffer;
  toString(encoding?: string, start?: number, end?: number): string;
  write(text: string, offset?: number | string, length?: number | string, encoding?: string): number;
}

declare const Buffer: {
  readonly prototype: Buffer;
  alloc(size: number, fill?: unknown): Buffer;
  allocUnsafe(size: number): Buffer;
  allocUnsafeSlow(size: number): Buffer;
  byteLength(value: string | ArrayBufferView | ArrayBufferLike, encoding?: string): number;
  compare(first: Uint8Array, second: Uint8Array): number;
  concat(parts: readonly Uint8Array[], length?: number): Buffer;
  from(value: string | ArrayLike<number> | ArrayBufferLike, encodingOrOffset?: string | number, length?: number): Buffer;
  isBuffer(value: unknown): value is Buffer;
  isEncoding(name: unknown): name is string;
  of(...bytes: number[]): Buffer;
  [Symbol.hasInstance](value: unknown): value is Buffer;
};

declare const TextDecoder: typeof import('internal/buffer/text').TextDecoder;
declare const TextEncoder: typeof import('internal/buffer/text').TextEncoder;

interface Bindings {
  buffer: {
    Buffer: typeof Buffer;
    decoderPrototype: object;
    initializeDecoder(instance: object, encoding: unknown): void;
    /** The native part of what `require('buffer')` gives. */
    publicModule: Record<string, any>;
    /** The canonical name, with UTF-8 for none, or undefined if there is no such encoding. */
    normalizeEncoding(name: unknown): string | undefined;
    encodeUtf8(text: string): Uint8Array;
    encodeUtf8Into(text: string, target: Uint8Array): { read: number; written: number };
    createDecoder(label: string, fatal: boolean, ignoreBOM: boolean): { encoding: string };
    decodeWith(decoder: object, input: ArrayBufferLike | ArrayBufferView, stream?: boolean): string;
  };
}
