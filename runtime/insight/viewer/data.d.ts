// What `minode explain --html` puts in the page. Times are milliseconds since the run began, and no two events share one.

/** A place in the user's code, as `file:line`. */
type Place = string;

type Phase = 'main' | 'timers' | 'pending' | 'poll' | 'check' | 'close' | 'exit';
type QueueName = 'ticks' | 'microtasks' | 'timers' | 'immediates' | 'io';

/** Anything that is named by a label and a place. */
interface Named {
  label: string;
  at: Place | null;
}

/** One callback. */
interface Step {
  /** Names the callback by its ancestry: the same in every outcome, and different for two calls from one line. */
  id: string;
  turn: number;
  phase: Phase;
  kind: string;
  label: string;
  scheduledAt: Place | null;
  /** The line in a package under `scheduledAt`. */
  via?: Place;
  /** Where the function that ran is defined, and its name. */
  ranAt: Place | null;
  function: string | null;
  /** Lines known to have run, because they printed or queued something. */
  lines: Place[];
  cause: number | null;
  printed: string;
  stderr?: string;
  /** `printed` and `stderr` in the order of their writing, each piece with its descriptor. */
  writes?: [number, string][];
  error?: { message: string; at: Place | null };
  why: string;
  order: 'guaranteed' | 'race' | 'unknown';
  couldRun?: Rival[];
  /** False if yet other callbacks may be able to run here. */
  couldRunComplete?: boolean;
  startMs: number;
  endMs: number;
}

/** A callback that takes a step's place in another run. */
interface Rival extends Named {
  /** The `id` of the wait that it comes of. */
  wait: string;
  /** Its own step, later in this run. */
  step: number | null;
}

/** A callback's stay in a queue. `ref` and `unref` end one stay and begin another. */
interface Wait extends Named {
  id: string;
  /** Counts up in order of creation. */
  task: number;
  queue: QueueName;
  fromMs: number;
  untilMs: number | null;
  /** For each time that it was served, the first step that came of it. */
  steps: number[];
  /** Whether it keeps the process alive meanwhile. */
  holds: boolean;
  /** Whether the runtime queued it, rather than the script. */
  internal: boolean;
  delayMs?: number;
  dueMs?: number;
}

/** One trip to the thread pool. */
interface Job extends Named {
  /** The call that it is a part of. */
  call: string;
  thread: number | null;
  queuedMs: number;
  startedMs: number | null;
  finishedMs: number | null;
  deliveredMs: number | null;
}

/** A function on a sampled stack. A native one has no place. */
interface Frame {
  name: string;
  at: Place | null;
  own: boolean;
}

/** Where the processor's time went. A stack lists its frames from the innermost out. */
interface Samples {
  frames: Frame[];
  stacks: number[][];
  spans: { startMs: number; ms: number; stack: number }[];
}

interface Explanation {
  steps: Step[];
  waits: Wait[];
  jobs: Job[];
  threads: number;
  samples?: Samples;
  /** Why some steps' order is unknown. */
  undecidedBecause: string | null;
  /** How the run ended, in words. */
  ending: string;
}

/** One way that the script ran. */
interface Outcome {
  name: string;
  note: string;
  /** A shell command. */
  replay: string | null;
  failure: string | null;
  explanation: Explanation;
}

/** How far `minode explore` went. */
interface Search {
  complete: boolean;
  incompleteBecause: string[];
  schedules: number;
  found: number;
}

interface Page {
  script: string;
  sources: Record<string, string>;
  outcomes: Outcome[];
  search: Search | null;
}

/** What the reader has chosen to look at. */
interface View extends Detours {
  outcome: number;
  step: number;
  /** The outcome shown beside this one, if any. */
  comparedWith: number | null;
  /** How many steps of each side are listed, from the first difference on. */
  stepsCompared: number;
  toScale: boolean;
  wholeRun: boolean;
  quiz: Quiz | null;
}

/** Choices that last until the reader goes to another step. */
interface Detours {
  /** What the source panel shows instead of the step's own code. Line 0 stands for a file as a whole. */
  place: Place | null;
  allOutput: boolean;
  allLinks: boolean;
  /** What the quiz says of the answer that led here. */
  answered: Answer | null;
}

type Verdict = 'ran' | 'could' | 'undecided' | 'wrong';

/** One of a question's answers. It stands for every waiting callback of its name. */
interface Choice extends Named {
  family: string;
  delayMs?: number;
  verdict: Verdict;
}

interface Answer {
  /** The step that was asked for. */
  step: number;
  choice: Choice;
  /** Whether the reader had not seen that step before. */
  counts: boolean;
}

interface Quiz {
  asked: number;
  right: number;
  /** For each outcome, the last step that the reader has seen. */
  seen: number[];
}

/** Changes the view and draws it. */
type Navigate = (change: Partial<View>) => void;
