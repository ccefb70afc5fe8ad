/** A stream that an interface reads or writes, which may be a terminal. */
type ReadlineInput = Readable & Terminal;
type ReadlineOutput = Writable & Terminal;

type Completions = [candidates: string[], stem: string];
/** It returns what it finds, or passes that to `done`. */
type Completer = (text: string, done?: (error: unknown, result: Completions | void) => void) => Completions | void;

interface ReadlineOptions {
  input: ReadlineInput;
  output?: ReadlineOutput;
  completer?: Completer;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  history?: string[];
  historySize?: number;
  prompt?: string;
  removeHistoryDuplicates?: boolean;
  signal?: AbortSignal;
  tabSize?: number;
  terminal?: boolean;
}

interface Key {
  sequence?: string;
  name?: string;
  code?: string;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
}

/** A question that waits for its answer. */
interface Question {
  answer: Function;
  reject?(error: unknown): void;
  abortListener?: Disposable;
  earlierPrompt: string;
}

interface LineReader extends Emitter, Disposable, Required<Omit<ReadlineOptions, 'output' | 'completer' | Unkept>> {
  output?: ReadlineOutput;
  completer?: Completer;
  readonly columns: number;
  closed?: boolean;
  paused?: boolean;
  line: string;
  cursor: number;
  prevRows?: number;
  historyIndex: number;
  isCompletionEnabled: boolean;
  clearLine(): void;
  close(): void;
  getCursorPos(): ScreenPosition;
  getPrompt(): string;
  pause(): this | undefined;
  prompt(preserveCursor?: boolean): void;
  resume(): this | undefined;
  setPrompt(prompt: string): void;
  write(data: string, key?: Key): void;
  [Symbol.asyncIterator](): AsyncIterableIterator<string>;

  _prompt: string;
  _sawReturnAt: number;
  _decoder: StringDecoder;
  _editor: import('internal/readline/editor');
  _iterator?: AsyncIterableIterator<string>;
  /** The text since the last line break. */
  _partial: string;
  _openQuestion?: Question;
  _getDisplayPos(text: string): ScreenPosition;
  _insertString(text: string): void;
  _moveCursor(distance: number): void;
  _normalWrite(chunk?: Buffer | string): void;
  _onLine(line: string): void;
  _refreshLine(): void;
  _setRawMode(mode: boolean): boolean | undefined;
  _ttyWrite(text: unknown, key?: Key): void;
  _writeToOutput(text: string): void;
}
type Unkept = 'prompt' | 'signal';
type ScreenPosition = { cols: number; rows: number };

interface StringDecoder {
  write(chunk: ArrayBufferView | string): string;
  end(chunk?: ArrayBufferView | string): string;
}

interface Bindings {
  readline: {
    splitLines(text: string): string[];
    /** Gives `_onLine` the lines that `text` completes. The property `partial` holds the text since the last break. */
    feedLines(rl: LineReader, partial: keyof LineReader, text: string): void;
    /** Makes `_onLine`. A line is an event, unless the property `question` is set, when `answer` takes it. */
    lineHandler(question: keyof LineReader, answer: (this: LineReader, line: string) => void): (line: string) => void;
  };
}
