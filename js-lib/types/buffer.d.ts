interface Bindings {
  buffer: {
    Buffer: any;
    decoderPrototype: any;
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
