// The events of a run of tests.

interface TestError extends NodeError {
  failureType: string;
  cause: unknown;
}

interface TestPlace {
  line: number;
  column: number;
  file: string;
}

interface TestDetails {
  duration_ms: number;
  type: string;
  error?: TestError;
  classname?: string;
  passed?: boolean;
  attempt?: number;
  passed_on_attempt?: number;
}

/** Each type of event has some of these. */
interface TestEventData extends Partial<TestPlace> {
  name?: string;
  nesting?: number;
  type?: string;
  testId?: number;
  parentId?: number;
  testNumber?: number;
  tags?: string[];
  classname?: string;
  details?: TestDetails;
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: boolean | string;
  entryFile?: string;
  message?: string;
  level?: 'info' | 'warn' | 'error';
  data?: unknown;
  tests?: TestEventData[];
  count?: number;
  counts?: object;
  success?: boolean;
  duration_ms?: number;
}

interface TestEvent {
  type: string;
  data: TestEventData;
}

type TestEmit = (type: string, data?: TestEventData) => void;

/** A built-in reporter. It is given each event, and then the end. */
type TestFormat = (write: (text: string) => unknown) => { add: TestEmit; end(): void };

/** Where the events of a run go. */
interface TestOutlet {
  emit: TestEmit;
  /** Whether it has no use for `test:enqueue`, `test:dequeue` and `test:complete`. */
  ignoresProgress?: boolean;
  /** Settles when all has been written. */
  close(success: boolean): Promise<void>;
}
