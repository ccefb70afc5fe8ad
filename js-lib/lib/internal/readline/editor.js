const { emitKeypressEvents } = require('internal/readline/keypress');

const KILL_RING_SIZE = 32;
const UNDO_DEPTH = 2048;

/** @typedef {{ line: string, cursor: number }} Snapshot */

/** The editing of one terminal interface: deleting, yanking, undoing and history. The text itself is `rl.line`. */
class Editor {
  /** @type {Snapshot[]} */
  undos = [];
  /** @type {Snapshot[]} */
  redos = [];
  /** Deleted text, the latest first. @type {string[]} */
  killRing = [];
  killIndex = 0;
  /** Whether the last key pasted from the ring. */
  yanking = false;
  /** What history entries must start with, while the arrows browse them. @type {string | undefined} */
  searchPrefix;
  /** @type {string | undefined} */
  previousKey;

  /** @param {LineReader} rl @param {import('internal/shared/subscriptions')} subscriptions */
  constructor(rl, subscriptions) {
    this.rl = rl;
    emitKeypressEvents(rl.input, rl);
    subscriptions.on(rl.input, 'keypress', (/** @type {string} */ text, /** @type {Key} */ key) => {
      rl._ttyWrite(text, key);
    });
    rl._setRawMode(true);
    rl.cursor = 0;
    if (rl.output) subscriptions.on(rl.output, 'resize', () => rl._refreshLine());
  }

  get before() {
    return this.rl.line.slice(0, this.rl.cursor);
  }

  get after() {
    return this.rl.line.slice(this.rl.cursor);
  }

  /** @param {Snapshot} snapshot */
  show({ line, cursor }) {
    this.rl.line = line;
    this.rl.cursor = cursor;
    this.rl._refreshLine();
  }

  snapshot() {
    return { line: this.rl.line, cursor: this.rl.cursor };
  }

  remember() {
    if (this.undos.push(this.snapshot()) > UNDO_DEPTH) this.undos.shift();
  }

  /** Undoes or redoes. @param {Snapshot[]} from @param {Snapshot[]} to */
  travel(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push(this.snapshot());
    this.show(snapshot);
  }

  /** @param {string} text */
  insert(text) {
    this.remember();
    this.rl._insertString(text);
  }

  /** Deletes code units on both sides of the cursor. @param {number} left @param {number} right */
  erase(left, right) {
    const { before, after } = this;
    this.remember();
    this.show({ line: before.slice(0, before.length - left) + after.slice(right), cursor: before.length - left });
  }

  /** @param {'before' | 'after'} side the part of the line to move to the kill ring */
  kill(side) {
    const text = this[side];
    if (text && text !== this.killRing[0]) {
      this.killRing = [text, ...this.killRing].slice(0, KILL_RING_SIZE);
      this.killIndex = 0;
    }
    if (side === 'before') this.erase(text.length, 0);
    else this.erase(0, text.length);
  }

  yank() {
    if (this.killRing.length === 0) return;
    this.yanking = true;
    this.insert(this.killRing[this.killIndex]);
  }

  /** Replaces what was just yanked with the next older text. */
  yankOlder() {
    if (!this.yanking || this.killRing.length < 2) return;
    const kept = this.before.slice(0, -this.killRing[this.killIndex].length);
    this.killIndex = (this.killIndex + 1) % this.killRing.length;
    const head = kept + this.killRing[this.killIndex];
    this.show({ line: head + this.after, cursor: head.length });
  }

  /** Past either end of the history is what was typed. @param {1 | -1} direction 1 for older entries */
  browseHistory(direction) {
    const { rl } = this;
    const { history } = rl;
    const limit = direction > 0 ? history.length : -1;
    if (history.length === 0 || rl.historyIndex === limit) return;
    this.remember();
    const prefix = this.searchPrefix ?? '';
    let index = rl.historyIndex + direction;
    while (index !== limit && (!history[index]?.startsWith(prefix) || history[index] === rl.line)) index += direction;
    rl.historyIndex = index;
    const line = index === limit ? prefix : history[index];
    this.show({ line, cursor: line.length });
  }

  addToHistory() {
    const { rl } = this;
    const { line, history } = rl;
    if (line.trim() === '' || rl.historySize === 0) return line;
    if (history[0] !== line) {
      if (rl.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history.unshift(line) > rl.historySize) history.pop();
    }
    rl.historyIndex = -1;
    rl.emit('history', history);
    return line;
  }

  submit() {
    const line = this.addToHistory();
    this.undos = [];
    this.redos = [];
    this.rl.clearLine();
    this.rl._onLine(line);
  }
}

module.exports = Editor;
