/** One asynchronous resource: a task of the host's, or an `AsyncResource`. */
interface AsyncRecord {
  id: number;
  trigger: number;
  resource: object;
  type?: string;
  isSingleUse?: boolean;
  isDestroyed?: boolean;
}

/** What the host tells of its tasks. `about` is a timer object, or Node's name for a call that goes to the pool. */
interface AsyncObserver {
  created(record: AsyncRecord, id: number, label: string, about: object | string | undefined): void;
  entered(record: AsyncRecord): void;
  left(record: AsyncRecord): void;
  cancelled(record: AsyncRecord): void;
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
    /** Tells the observer of the tasks that it has not heard of. */
    announce(): void;
  };
}

interface LazyFiles {
  'internal/async-hooks/resources': typeof import('internal/async-hooks/resources');
}
