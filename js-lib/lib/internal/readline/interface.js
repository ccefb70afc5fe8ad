// What the callback and promise interfaces share: lines, prompts and questions. Terminal editing loads on demand.
const { abortError, invalidArgValue, nodeError } = internalBinding('errors');
const { feedLines, lineHandler } = internalBinding('readline');
const { checkAbortSignal, checkArray, checkInteger, checkNumber, checkString } = internalBinding('validate');
const EventEmitter = require('events');
const Subscriptions = require('internal/shared/subscriptions');
const { EDITOR, QUESTION, isDumbTerminal, takeReturn } = require('internal/readline/shared');

const DECODER = Symbol('decoder');
/** The text since the last line break. */
const PARTIAL = Symbol('partial');
const ITERATOR = Symbol('iterator');

/**
 * @param {AnyStream} rl
 * @param {Record<string, any>} options
 */
function configure(rl, options) {
  const { input, output, completer, escapeCodeTimeout = 500, history = [], historySize = 30, tabSize = 8 } = options;
  if (completer !== undefined && typeof completer !== 'function') throw invalidArgValue('completer', completer);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  Object.assign(rl, {
    input,
    output,
    completer,
    escapeCodeTimeout,
    terminal: Boolean(options.terminal ?? output?.isTTY),
    tabSize: checkInteger(tabSize, 'tabSize', 1, 2 ** 32 - 1),
    history: checkArray(history, 'history'),
    historySize: checkNumber(historySize, 'historySize', 0),
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    crlfDelay: Math.max(100, options.crlfDelay || 0),
    isCompletionEnabled: true,
    line: '',
    _prompt: options.prompt ?? '> ',
    _sawReturnAt: 0,
    [PARTIAL]: '',
  });
}

/** @param {AnyStream} rl */
function connect(rl) {
  const { input } = rl;
  const subscriptions = new Subscriptions();
  subscriptions.on(input, 'error', (/** @type {unknown} */ failure) => rl.emit('error', failure));
  if (rl.terminal) {
    const Editor = require('internal/readline/editor');
    rl[EDITOR] = new Editor(rl, subscriptions);
  } else {
    rl[DECODER] = new (require('string_decoder').StringDecoder)('utf8');
    subscriptions.on(input, 'data', (/** @type {Buffer | string} */ chunk) => rl._normalWrite(chunk));
  }
  subscriptions.on(input, 'end', () => {
    const unfinished = rl.terminal ? rl.line : rl[PARTIAL];
    if (unfinished) rl.emit('line', unfinished);
    rl.close();
  });
  rl.once('close', () => subscriptions.clear());
}

/** @param {AnyStream} rl */
function checkOpen(rl) {
  if (rl.closed) throw nodeError('ERR_USE_AFTER_CLOSE');
}

/** @type {OpenClass} */
const Interface = /** @type {any} */ (function (/** @type {any[]} */ ...args) {
  const [input, output, completer, terminal] = args;
  const options = input?.input ? input : { input, output, completer, terminal };
  EventEmitter.call(this);
  configure(this, options);
  const signal = checkAbortSignal(options.signal || undefined, 'options.signal');
  connect(this);
  if (signal?.aborted) process.nextTick(() => this.close());
  else if (signal) this.once('close', EventEmitter.addAbortListener(signal, () => this.close())[Symbol.dispose]);
  this.input.resume();
});

/** Programs replace or call the underscored methods, `_writeToOutput` above all. @type {ThisType<AnyStream>} */
const methods = {
  setPrompt(/** @type {string} */ prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(/** @type {boolean} */ preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || isDumbTerminal()) return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    return this._refreshLine();
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  write(/** @type {string} */ data, /** @type {object} */ key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  _setRawMode(/** @type {boolean} */ mode) {
    const before = this.input.isRaw;
    this.input.setRawMode?.(mode);
    return before;
  },

  _writeToOutput(/** @type {string} */ text) {
    checkString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _normalWrite(/** @type {Buffer | string | undefined} */ chunk) {
    if (chunk === undefined) return;
    /** @type {string} */
    let text = this[DECODER].write(chunk);
    if (text === '') return;
    if (takeReturn(this) && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this._sawReturnAt = Date.now();
    feedLines(this, PARTIAL, text);
  },

  _onLine: lineHandler(QUESTION, function (line) {
    withdrawQuestion(this).answer(line);
  }),

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: 1024 };
    const first = (/** @type {unknown[]} */ args) => args[0];
    return (this[ITERATOR] ??= require('internal/events/waiting').iterateEvents(this, 'line', options, first));
  },

  [Symbol.dispose]() {
    this.close();
  },
};

Object.setPrototypeOf(Interface, EventEmitter);
Object.setPrototypeOf(Object.assign(Interface.prototype, methods), EventEmitter.prototype);
Object.defineProperty(Interface.prototype, 'columns', {
  configurable: true,
  get() {
    return this.output?.columns || Infinity;
  },
});
lazy.functions(Interface.prototype, 'internal/readline/screen', [
  'clearLine',
  'getCursorPos',
  '_getCursorPos',
  '_getDisplayPos',
  '_insertString',
  '_moveCursor',
  '_refreshLine',
]);
lazy.functions(Interface.prototype, 'internal/readline/bindings', ['_ttyWrite']);

/** @param {AnyStream} rl */
function withdrawQuestion(rl) {
  const question = rl[QUESTION];
  rl[QUESTION] = undefined;
  rl.setPrompt(question.earlierPrompt);
  question.abortListener?.[Symbol.dispose]();
  return question;
}

/**
 * Prompts with `query` and gives the next line to `answer`. While a question is open, another only prompts again.
 * @param {AnyStream} rl
 * @param {string} query
 * @param {AbortSignal | undefined} signal
 * @param {(line: string) => void} answer
 * @param {(error: unknown) => void} [reject] hears why there will be no answer
 */
Interface.pose = (rl, query, signal, answer, reject) => {
  if (checkAbortSignal(signal || undefined, 'options.signal')?.aborted) return reject?.(abortError(signal.reason));
  checkOpen(rl);
  if (!rl[QUESTION]) {
    const cancel = () => {
      withdrawQuestion(rl);
      rl.clearLine();
      reject?.(abortError(signal.reason));
    };
    const abortListener = signal ? EventEmitter.addAbortListener(signal, cancel) : undefined;
    rl[QUESTION] = { answer, reject, abortListener, earlierPrompt: rl._prompt };
    rl.setPrompt(query);
  }
  return rl.prompt();
};

/** @type {(rl: AnyStream, query: string, options?: { signal?: AbortSignal }) => Promise<string>} */
Interface.ask = (rl, query, options) => {
  return new Promise((resolve, reject) => void Interface.pose(rl, query, options?.signal, resolve, reject));
};

module.exports = Interface;
