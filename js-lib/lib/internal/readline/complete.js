// Tab completion.
const { inspect, stringWidth } = internalBinding('inspect');

/** @typedef {import('internal/readline/editor')} Editor */

/** @param {string[]} words */
function commonPrefix(words) {
  const sorted = words.toSorted();
  const [first = '', last = ''] = [sorted[0], sorted.at(-1)];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

/** Lays words out in columns. An empty word ends a group. @param {string[]} words @param {number} screenWidth */
function tabulate(words, screenWidth) {
  const cell = words.reduce((widest, word) => Math.max(widest, stringWidth(word)), 0) + 2;
  const perRow = screenWidth === Infinity ? 1 : Math.floor(screenWidth / cell) || 1;
  let table = '\r\n';
  let column = 0;
  let padding = 0;
  for (const word of words) {
    if (word === '' || column === perRow) {
      table += word === '' ? '\r\n\r\n' : '\r\n';
      column = padding = 0;
    }
    if (word === '') continue;
    table += ' '.repeat(padding) + word;
    padding = cell - stringWidth(word);
    column++;
  }
  return column === 0 ? table : `${table}\r\n\r\n`;
}

/**
 * @param {Editor} editor
 * @param {boolean} list whether to show the candidates when they share nothing more
 * @param {Completions} result
 */
function apply(editor, list, [candidates, stem]) {
  const { rl } = editor;
  if (!candidates?.length) return;
  const shared = commonPrefix(candidates.filter((word) => word !== ''));
  if (shared.startsWith(stem) && shared.length > stem.length) {
    editor.insert(shared.slice(stem.length));
  } else if (!stem.startsWith(shared)) {
    const head = editor.before.slice(0, rl.cursor - stem.length) + shared;
    editor.show({ line: head + editor.after, cursor: head.length });
  } else if (list) {
    editor.remember();
    rl._writeToOutput(tabulate(candidates, rl.columns));
    rl._refreshLine();
  }
}

/** @param {Editor} editor @param {boolean} list */
function complete(editor, list) {
  const { rl } = editor;
  const done = (/** @type {unknown} */ error, /** @type {Completions | void} */ result) => {
    if (rl.closed) return;
    rl.resume();
    if (error) rl._writeToOutput(`Tab completion error: ${inspect(error)}`);
    else if (result) apply(editor, list, result);
  };
  rl.pause();
  const takesCallback = Boolean(rl instanceof require('internal/readline/callbacks').Interface);
  if (takesCallback) return void rl.completer?.(editor.before, done);
  const outcome = Promise.try(() => rl.completer?.(editor.before));
  outcome.then((result) => done(null, result), (error) => done(error, undefined));
}

module.exports = complete;
