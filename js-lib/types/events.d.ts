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

/** What is native in an event. */
interface EventMembers {
  readonly type: string;
  readonly cancelable: boolean;
  readonly defaultPrevented: boolean;
  readonly timeStamp: number;
}

/** What is native in an event target. */
interface TargetMembers {
  addEventListener(type: string, listener: unknown, options?: object | boolean): void;
  removeEventListener(type: string, listener: unknown, options?: object | boolean): void;
  dispatchEvent(event: EventMembers): boolean;
}

/** A class whose prototype has been given more members. */
type WithMembers<C extends new (...args: any[]) => object, Members> = {
  new (...args: ConstructorParameters<C>): InstanceType<C> & Members;
  prototype: InstanceType<C> & Members;
};

/** The listeners of one event target. */
interface ListenerRegistry {
  callbacks(type: unknown): object[];
  types(): string[];
  /** An `onTYPE` property that holds no function does not count. */
  isHeard(type: string): boolean;
  limit(): number;
  setLimit(limit: number): void;
  /** Has `watcher` told of each change. */
  watch(watcher: (type: string) => void): void;
  forget(type: string, callback: object, capture: boolean): void;
  forgetAll(type: string): void;
  handler(type: string): unknown;
  setHandler(target: object, type: string, handler: unknown): void;
  /** Bare listeners are given `value`. `makeEvent` is called once, if there is any other. */
  deliver(target: object, type: string, value: unknown, makeEvent: () => EventMembers): void;
}

declare const Event: typeof import('internal/events/event-target').Event;
type Event = InstanceType<typeof Event>;
declare const EventTarget: typeof import('internal/events/event-target').EventTarget;
type EventTarget = InstanceType<typeof EventTarget>;
declare const AbortController: typeof import('internal/events/abort').AbortController;
type AbortController = InstanceType<typeof AbortController>;
declare const AbortSignal: typeof import('internal/events/abort').AbortSignal;
type AbortSignal = InstanceType<typeof AbortSignal>;
declare const DOMException: typeof import('internal/events/dom-exception').DOMException;

interface Bindings {
  event_target: {
    addEventMethods(prototype: object): object;
    addTargetMethods(prototype: object): object;
    initEvent(event: object, type: unknown, options: unknown): void;
    initTarget(target: object): void;
    trust<E extends EventMembers>(event: E): E;
    /** Adds a listener that is given an event's value, as an emitter's is. */
    addBareListener(target: object, type: unknown, listener: unknown, once: boolean): void;
    findRegistry(target: unknown): ListenerRegistry | undefined;
    registryOf(target: unknown): ListenerRegistry;
  };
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
