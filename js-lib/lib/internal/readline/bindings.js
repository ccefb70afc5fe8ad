// What each key does in a terminal interface.
const { abortError } = internalBinding('errors');
const { clearScreenDown, cursorTo } = require('internal/readline/cursor');
const { splitLines } = internalBinding('readline');
const { isDumbTerminal, takeReturn } = require('internal/readline/shared');

/** @typedef {import('internal/readline/editor')} Editor */
/** @typedef {(editor: Editor) => unknown} Action */

/** @param {RegExp} pattern @param {string} text */
const matchLength = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;
/** @param {Editor} editor */
const characterLeft = ({ before }) => ((before.codePointAt(before.length - 2) ?? 0) > 0xffff ? 2 : 1);
/** @param {Editor} editor */
const characterRight = ({ after }) => ((after.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
/** @param {Editor} editor */
const wordLeft = ({ before }) => matchLength(/^\s*(?:\w+|[^\w\s]+)?/, [...before].reverse().join(''));

/** @type {Record<string, Action>} */
const actions = {
  left: (editor) => editor.rl._moveCursor(-characterLeft(editor)),
  right: (editor) => editor.rl._moveCursor(characterRight(editor)),
  home: ({ rl }) => rl._moveCursor(-Infinity),
  end: ({ rl }) => rl._moveCursor(Infinity),
  wordLeft: (editor) => editor.rl._moveCursor(-wordLeft(editor)),
  wordRight: ({ rl, after }) => after && rl._moveCursor(matchLength(/^(?:\s+|\w+|[^\w\s]+)\s*/, after)),
  eraseLeft: (editor) => editor.before && editor.erase(characterLeft(editor), 0),
  eraseRight: (editor) => editor.after && editor.erase(0, characterRight(editor)),
  eraseWordLeft: (editor) => editor.before && editor.erase(wordLeft(editor), 0),
  eraseWordRight: (editor) => editor.after && editor.erase(0, matchLength(/^(?:\s+|\W+|\w+)\s*/, editor.after)),
  killLeft: (editor) => editor.kill('before'),
  killRight: (editor) => editor.kill('after'),
  older: (editor) => editor.browseHistory(1),
  newer: (editor) => editor.browseHistory(-1),
};

/** @param {LineReader} rl @param {string} keys */
function giveUp(rl, keys) {
  rl.close();
  rl._openQuestion?.reject?.(Object.assign(abortError(), { message: `Aborted with ${keys}` }));
}

/** @param {Editor} editor */
function interrupt({ rl }) {
  if (rl.listenerCount('SIGINT') > 0) rl.emit('SIGINT');
  else giveUp(rl, 'Ctrl+C');
}

/** @param {Editor} editor */
function suspend({ rl }) {
  if (rl.listenerCount('SIGTSTP') > 0) return rl.emit('SIGTSTP');
  process.once('SIGCONT', () => {
    if (!rl.paused) {
      rl.pause();
      rl.emit('SIGCONT');
    }
    rl._setRawMode(true);
    rl._refreshLine();
  });
  rl._setRawMode(false);
  return process.kill(process.pid, 'SIGTSTP');
}

/** @param {Editor} editor */
function clearScreen({ rl }) {
  cursorTo(rl.output, 0, 0);
  clearScreenDown(rl.output);
  rl._refreshLine();
}

/** The actions by modifier and by the name of the key. @type {Record<string, Record<string, Action>>} */
const KEYS = {
  ctrlShift: { backspace: actions.killLeft, delete: actions.killRight },
  ctrl: {
    a: actions.home,
    b: actions.left,
    c: interrupt,
    d: (editor) => (editor.rl.line === '' ? giveUp(editor.rl, 'Ctrl+D') : actions.eraseRight(editor)),
    e: actions.end,
    f: actions.right,
    h: actions.eraseLeft,
    k: actions.killRight,
    l: clearScreen,
    n: actions.newer,
    p: actions.older,
    u: actions.killLeft,
    w: actions.eraseWordLeft,
    y: (editor) => editor.yank(),
    z: suspend,
    backspace: actions.eraseWordLeft,
    delete: actions.eraseWordRight,
    left: actions.wordLeft,
    right: actions.wordRight,
  },
  meta: {
    b: actions.wordLeft,
    d: actions.eraseWordRight,
    f: actions.wordRight,
    y: (editor) => editor.yankOlder(),
    backspace: actions.eraseWordLeft,
    delete: actions.eraseWordRight,
  },
  plain: {
    backspace: actions.eraseLeft,
    delete: actions.eraseRight,
    down: actions.newer,
    end: actions.end,
    home: actions.home,
    left: actions.left,
    right: actions.right,
    up: actions.older,
  },
};

/** Undo and redo, whose keys have no names. @type {Record<string, Action>} */
const TIME_TRAVEL = {
  '\x1f': (editor) => editor.travel(editor.undos, editor.redos),
  '\x1e': (editor) => editor.travel(editor.redos, editor.undos),
};

/** @param {Key} key */
function modifierOf({ ctrl, shift, meta }) {
  if (ctrl) return shift ? 'ctrlShift' : 'ctrl';
  return meta ? 'meta' : 'plain';
}

/** @param {Editor} editor @param {string} text */
function type(editor, text) {
  splitLines(text).forEach((piece, index) => {
    if (index > 0) editor.submit();
    editor.insert(piece);
  });
}

/**
 * A terminal that cannot move its cursor gets no editing.
 * @param {Editor} editor @param {unknown} text @param {Key} key
 */
function pressOnDumbTerminal(editor, text, key) {
  const { rl } = editor;
  if (key.ctrl && (key.name === 'c' || key.name === 'd')) return KEYS.ctrl[key.name](editor);
  if (typeof text !== 'string' || key.name === 'escape') return undefined;
  rl.line += text;
  rl.cursor += text.length;
  return rl._writeToOutput(text);
}

/** @this {LineReader} @param {unknown} text @param {Key} [pressed] */
function _ttyWrite(text, pressed) {
  const editor = this._editor;
  const key = pressed || {};
  const { name = '', sequence = '' } = key;
  const modifier = modifierOf(key);
  const { previousKey } = editor;
  editor.previousKey = name;
  editor.yanking &&= Boolean(key.meta) && name === 'y';
  const browsing = (name === 'up' || name === 'down') && modifier === 'plain' && !key.shift;
  if (!browsing && editor.searchPrefix !== undefined && this.historyIndex === this.history.length) {
    this.historyIndex = -1;
  }
  editor.searchPrefix = browsing ? (editor.searchPrefix ?? editor.before) : undefined;

  const completesReturn = modifier === 'plain' && !Object.hasOwn(TIME_TRAVEL, sequence) && takeReturn(this);
  if (modifier === 'plain' && name === 'return') this._sawReturnAt = Date.now();
  if (modifier === 'plain' && (name === 'return' || name === 'enter')) {
    if (name === 'return' || !completesReturn) editor.submit();
  } else if (isDumbTerminal()) {
    pressOnDumbTerminal(editor, text, key);
  } else if (Object.hasOwn(TIME_TRAVEL, sequence)) {
    TIME_TRAVEL[sequence](editor);
  } else if (Object.hasOwn(KEYS[modifier], name)) {
    KEYS[modifier][name](editor);
  } else if (modifier !== 'plain' || name === 'escape') {
    // Nothing is bound to it.
  } else if (name === 'tab' && typeof this.completer === 'function' && this.isCompletionEnabled) {
    require('internal/readline/complete')(editor, previousKey === 'tab');
  } else if (typeof text === 'string' && text !== '') {
    type(editor, text);
  }
}

/** The method of an interface's that does what a key does. @param {Action} action */
const method = (action) =>
  /** @this {LineReader} */
  function () {
    action(this._editor);
  };

module.exports = {
  _deleteLeft: method(actions.eraseLeft),
  _deleteLineLeft: method(actions.killLeft),
  _deleteLineRight: method(actions.killRight),
  _deleteRight: method(actions.eraseRight),
  _deleteWordLeft: method(actions.eraseWordLeft),
  _deleteWordRight: method(actions.eraseWordRight),
  _historyNext: method(actions.newer),
  _historyPrev: method(actions.older),
  _line: method((editor) => editor.submit()),
  _ttyWrite,
  _wordLeft: method(actions.wordLeft),
  _wordRight: method(actions.wordRight),
};
