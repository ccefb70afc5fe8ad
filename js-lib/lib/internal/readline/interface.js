// What the callback and promise interfaces share: lines, prompts and questions. Terminal editing loads on demand.
const { abortError, invalidArgValue, nodeError } = internalBinding('errors');
const { feedLines, lineHandler } = internalBinding('readline');
const { checkAbortSignal, checkArray, checkInteger, checkNumber, checkString } = internalBinding('validate');
const EventEmitter = require('events');
const addAbortListener = require('internal/events/abort-listener');
const inherit = require('internal/shared/inherit');
const Subscriptions = require('internal/shared/subscriptions');
const { isDumbTerminal, takeReturn } = require('internal/readline/shared');
const examination = internalBinding('examination');

/** @param {LineReader} rl @param {ReadlineOptions} options */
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
    historySize: checkNumber(historySize, 'size', 0),
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    crlfDelay: Math.max(100, options.crlfDelay || 0),
    isCompletionEnabled: true,
    line: '',
    _prompt: options.prompt ?? '> ',
    _sawReturnAt: 0,
    _partial: '',
  });
}

/** @param {LineReader} rl */
function connect(rl) {
  const { input } = rl;
  const subscriptions = new Subscriptions();
  subscriptions.on(input, 'error', (/** @type {unknown} */ failure) => rl.emit('error', failure));
  if (rl.terminal) {
    const Editor = require('internal/readline/editor');
    rl._editor = new Editor(rl, subscriptions);
  } else {
    rl._decoder = new (require('string_decoder').StringDecoder)('utf8');
    subscriptions.on(input, 'data', (/** @type {Buffer | string} */ chunk) => rl._normalWrite(chunk));
  }
  subscriptions.on(input, 'end', () => {
    const unfinished = rl.terminal ? rl.line : rl._partial;
    if (unfinished) rl.emit('line', unfinished);
    rl.close();
  });
  rl.once('close', () => subscriptions.clear());
}

/** @param {LineReader} rl */
function checkOpen(rl) {
  if (rl.closed) throw nodeError('ERR_USE_AFTER_CLOSE');
}

/**
 * @this {LineReader} @param {ReadlineOptions | ReadlineInput} first
 * @param {ReadlineOutput} [output] @param {Completer} [completer] @param {boolean} [terminal]
 */
function Interface(first, output, completer, terminal) {
  /** @type {ReadlineOptions} */
  const options = Object(first).input ? Object(first) : { input: first, output, completer, terminal };
  EventEmitter.call(this);
  configure(this, options);
  const signal = checkAbortSignal(options.signal || undefined, 'options.signal');
  connect(this);
  if (signal?.aborted) process.nextTick(() => this.close());
  else if (signal) this.once('close', addAbortListener(signal, () => this.close())[Symbol.dispose]);
  this.input.resume();
}

// Programs replace or call the underscored methods, `_writeToOutput` above all.
const BaseInterface = inherit(Interface, EventEmitter, {
  /** @returns {LineReader['columns']} */
  get columns() {
    return this.output?.columns || Infinity;
  },

  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preserveCursor) {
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

  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  _setRawMode(mode) {
    const before = this.input.isRaw;
    this.input.setRawMode?.(mode);
    return before;
  },

  _writeToOutput(text) {
    checkString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _normalWrite(chunk) {
    if (chunk === undefined) return;
    let text = this._decoder.write(chunk);
    if (text === '') return;
    if (takeReturn(this) && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this._sawReturnAt = Date.now();
    feedLines(this, '_partial', text);
  },

  _onLine: lineHandler('_openQuestion', function (line) {
    withdrawQuestion(this)?.answer(line);
  }),

  [Symbol.asyncIterator]() {
    if (examination.isObserving && this.closed && !this._iterator) examination.watch(this, require('internal/shared/probes').lines);
    const options = { close: ['close'], highWaterMark: 1024 };
    return (this._iterator ??= require('internal/events/waiting').iterateEvents(this, 'line', options));
  },

  [Symbol.dispose]() {
    this.close();
  },
});

Object.defineProperty(Interface.prototype, 'columns', { enumerable: false });
lazy.functions(Interface.prototype, 'internal/readline/screen', [
  'clearLine',
  'getCursorPos',
  '_getCursorPos',
  '_getDisplayPos',
  '_insertString',
  '_moveCursor',
  '_refreshLine',
]);
lazy.functions(Interface.prototype, 'internal/readline/bindings', [
  '_deleteLeft',
  '_deleteLineLeft',
  '_deleteLineRight',
  '_deleteRight',
  '_deleteWordLeft',
  '_deleteWordRight',
  '_historyNext',
  '_historyPrev',
  '_line',
  '_ttyWrite',
  '_wordLeft',
  '_wordRight',
]);

/** @param {LineReader} rl */
function withdrawQuestion(rl) {
  const question = rl._openQuestion;
  rl._openQuestion = undefined;
  if (question) rl.setPrompt(question.earlierPrompt);
  question?.abortListener?.[Symbol.dispose]();
  return question;
}

/**
 * Prompts with `query` and gives the next line to `answer`. While a question is open, another only prompts again.
 * @param {LineReader} rl @param {string} query @param {AbortSignal | undefined} signal @param {Function} answer
 * @param {(error: unknown) => void} [reject] hears why there will be no answer
 */
function pose(rl, query, signal, answer, reject) {
  checkAbortSignal(signal || undefined, 'options.signal');
  if (signal?.aborted) return reject?.(abortError(signal.reason));
  checkOpen(rl);
  if (!rl._openQuestion) {
    const cancel = () => {
      withdrawQuestion(rl);
      rl.clearLine();
      reject?.(abortError(signal?.reason));
    };
    const abortListener = signal ? addAbortListener(signal, cancel) : undefined;
    rl._openQuestion = { answer, reject, abortListener, earlierPrompt: rl._prompt };
    rl.setPrompt(query);
  }
  return rl.prompt();
}

/** @param {LineReader} rl @param {string} query @param {{ signal?: AbortSignal }} [options] @returns {Promise<string>} */
function ask(rl, query, options) {
  return new Promise((resolve, reject) => void pose(rl, query, options?.signal, resolve, reject));
}

module.exports = { BaseInterface, ask, pose };
