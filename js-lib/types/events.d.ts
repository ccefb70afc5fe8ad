type EventName = string | symbol;

/** What an event carries is up to whoever emits it, so a listener states the types of its own parameters. */
type Listener = Function | ((...args: any[]) => unknown);

interface Emitter {
  _events: Record<EventName, Function | Function[] | undefined>;
  _eventsCount: number;
  _maxListeners: number | undefined;
  emit(event: EventName, ...args: unknown[]): boolean;
  on(event: EventName, listener: Listener): this;
  once(event: EventName, listener: Listener): this;
  off(event: EventName, listener: Listener): this;
  addListener(event: EventName, listener: Listener): this;
  prependListener(event: EventName, listener: Listener): this;
  prependOnceListener(event: EventName, listener: Listener): this;
  removeListener(event: EventName, listener: Listener): this;
  removeAllListeners(event?: EventName): this;
  listeners(event: EventName): Function[];
  rawListeners(event: EventName): Function[];
  listenerCount(event: EventName, listener?: Listener): number;
  eventNames(): EventName[];
  getMaxListeners(): number;
  setMaxListeners(limit: number): this;
}

interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

declare const Event: typeof import('internal/events/event').Event;
type Event = InstanceType<typeof Event>;
declare const EventTarget: typeof import('internal/events/event-target').EventTarget;
type EventTarget = InstanceType<typeof EventTarget>;
declare const AbortController: typeof import('internal/events/abort').AbortController;
type AbortController = InstanceType<typeof AbortController>;
declare const AbortSignal: typeof import('internal/events/abort').AbortSignal;
type AbortSignal = InstanceType<typeof AbortSignal>;
declare const DOMException: typeof import('internal/events/dom-exception').DOMException;

interface Bindings {
  events: {
    prototype: Emitter;
    errorMonitor: symbol;
    /** Marks an emitter whose listeners' rejections become `error` events. */
    captures: symbol;
    init(this: object, options?: object): void;
    mailbox(
      source: object,
      low: number,
      high: number,
      stopListening: () => void,
      pick: ((args: unknown[]) => unknown) | undefined,
    ): {
      post(...args: unknown[]): void;
      next(): Promise<IteratorResult<unknown>>;
      fail(error: unknown): void;
      close(): Promise<IteratorResult<unknown>>;
      size(): number;
      isPaused(): boolean;
    };
    defaultMaxListeners(): number;
    setDefaultMaxListeners(limit: number): void;
    capturesByDefault(): boolean;
    captureByDefault(on: boolean): void;
    /** Whether any diagnostics channel has ever had a subscriber or a store. */
    diagnosticsActive(): boolean;
    activateDiagnostics(): void;
  };
}
