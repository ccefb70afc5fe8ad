/** An event emitter, or something that behaves like one. */
type Emitter = Record<string | symbol, any>;

/** A stream of ours or from a package. Which members it has is found out at run time. */
type AnyStream = Record<string | symbol, any>;

/** A constructor that also works as `Class.call(this)`, and whose members come from a binding. */
interface OpenClass {
  new (...args: any[]): Emitter;
  (...args: any[]): any;
  [member: string | symbol]: any;
}

interface Bindings {
  events: {
    prototype: Emitter;
    errorMonitor: symbol;
    /** Marks an emitter whose listeners' rejections become `error` events. */
    captures: symbol;
    init(this: object, options?: object): void;
    defaultMaxListeners(): number;
    setDefaultMaxListeners(limit: number): void;
    capturesByDefault(): boolean;
    captureByDefault(on: boolean): void;
    /** Whether any diagnostics channel has ever had a subscriber or a store. */
    diagnosticsActive(): boolean;
    activateDiagnostics(): void;
  };
  readline: {
    splitLines(text: string): string[];
    /** Gives `_onLine` the lines that `text` completes. The property `partial` holds the text since the last break. */
    feedLines(rl: object, partial: symbol, text: string): void;
    /** Makes `_onLine`. A line is an event, unless the property `question` is set, when `answer` takes it. */
    lineHandler(question: symbol, answer: (this: AnyStream, line: string) => void): (line: string) => void;
  };
  stream: {
    defineReadable(prototype: object): void;
    defineWritable(prototype: object): void;
    defineTransform(prototype: object): void;
    definePassThrough(prototype: object): void;
    /** Makes the `data` listener that writes to `destination`, and calls `onFull` when that wants no more. */
    forwarder(destination: object, onFull: () => void): (chunk: unknown) => void;
    stateClass(readable: boolean): Function;
    initReadable(stream: object, options?: object): void;
    initWritable(stream: object, options?: object): void;
    initDuplex(stream: object, options?: object): void;
    /** Destroys the stream with the error. Without `autoDestroy` it is only emitted, on a tick if `defer`. */
    errorOrDestroy(stream: object, error: unknown, defer?: boolean): void;
    getDefaultHighWaterMark(objectMode?: boolean): number;
    setDefaultHighWaterMark(objectMode: boolean, mark: number): void;
    errors: {
      destroyed(method: string): NodeError;
      nullValues(): NodeError;
      repeatedCallback(): NodeError;
      prematureClose(): NodeError;
      cannotPipe(): NodeError;
    };
  };
}
