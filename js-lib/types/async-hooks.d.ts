/** One asynchronous resource: a task of the host's, or an `AsyncResource`. */
interface AsyncRecord {
  id: number;
  trigger: number;
  resource: object;
  type?: string;
  isSingleUse?: boolean;
  isDestroyed?: boolean;
  isResolved?: boolean;
}

/** What the host tells of its tasks. `about` is a timer object, or Node's name for a call that goes to the pool. */
interface AsyncObserver {
  created(record: AsyncRecord, id: number, label: string, about: object | string | undefined): void;
  entered(record: AsyncRecord): void;
  left(record: AsyncRecord): void;
  cancelled(record: AsyncRecord): void;
}

/** What the host tells of promises. */
interface PromiseWatcher {
  made(promise: object, parent: object | undefined): AsyncRecord;
  resolved(promise: object): void;
  recordOf(promise: object): AsyncRecord;
}

/** A promise is entered and left when the handler runs that will settle it. */
interface PromiseListener {
  made?(record: AsyncRecord, parent: object | undefined): void;
  resolved?(record: AsyncRecord): void;
  entered?(record: AsyncRecord): void;
  left?(record: AsyncRecord): void;
}

interface AsyncHooks {
  announce(record: AsyncRecord, type: string, endsWhenCollected: boolean): void;
  destroy(record: AsyncRecord): void;
  emit(moment: 'before' | 'after', id: number): void;
}

interface Bindings {
  async_context: {
    currentFrame(): Map<object, unknown> | undefined;
    swapFrame(frame: Map<object, unknown> | undefined): Map<object, unknown> | undefined;
    runningTask(): number;
    newTaskId(): number;
    /** Starts or pauses the giving of records to new tasks. */
    track(observer: AsyncObserver, isOn: boolean): void;
    /** Asks to hear when the running task is left. Returns false at the top level of a program. */
    adopt(record: AsyncRecord): boolean;
    watchPromises(watcher: PromiseWatcher | undefined): void;
    /** Tells the observer of the tasks that it has not heard of. */
    announce(): void;
  };
}

interface LazyFiles {
  'internal/async-hooks/resources': typeof import('internal/async-hooks/resources');
}
