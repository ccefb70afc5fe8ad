// What `minode explain --html` puts in the page. Times are milliseconds since the run began, and no two events share one.

/** A place in the user's code, as `file:line`. */
type Place = string;

type Phase = 'main' | 'timers' | 'pending' | 'poll' | 'check' | 'close' | 'exit';
type QueueName = 'ticks' | 'microtasks' | 'timers' | 'immediates' | 'io';

/** One callback. */
interface Step {
  turn: number;
  phase: Phase;
  kind: string;
  label: string;
  scheduledAt: Place | null;
  cause: number | null;
  printed: string;
  why: string;
  race: boolean;
  /** Lines known to have run, because they printed or queued something. */
  ranAt: Place[];
  startMs: number;
  endMs: number;
}

/** Two steps, by index, that Node may run the other way round. */
interface Race {
  first: number;
  second: number;
  why: string;
}

/** A callback's stay in a queue. */
interface Wait {
  queue: QueueName;
  label: string;
  at: Place | null;
  fromMs: number;
  untilMs: number | null;
  /** Whether it keeps the process alive meanwhile. */
  holds: boolean;
  /** Whether the runtime queued it, rather than the script. */
  internal: boolean;
  delayMs?: number;
}

/** One trip to the thread pool. */
interface Job {
  label: string;
  /** The call that it is a part of. */
  call: string;
  at: Place | null;
  thread: number | null;
  queuedMs: number;
  startedMs: number | null;
  finishedMs: number | null;
  deliveredMs: number | null;
}

interface Explanation {
  steps: Step[];
  races: Race[];
  waits: Wait[];
  jobs: Job[];
  threads: number;
  /** How the run ended, in words. */
  ending: string;
}

/** One way that the script ran. */
interface Outcome {
  name: string;
  note: string;
  replay: string | null;
  failure: string | null;
  explanation: Explanation;
}

interface Page {
  script: string;
  sources: Record<string, string>;
  outcomes: Outcome[];
}

/** What the reader has chosen to look at. */
interface View {
  outcome: number;
  step: number;
  /** The outcome shown beside this one, if any. */
  comparedWith: number | null;
  toScale: boolean;
  quiz: Score | null;
}

interface Score {
  asked: number;
  right: number;
  /** What is said about the last answer. */
  remark: string;
}

/** Changes the view and draws it. */
type Navigate = (change: Partial<View>) => void;

/** Anything that is named by a label and a place. */
interface Named {
  label: string;
  at: Place | null;
}
