// The methods of an interface that keep the terminal showing its prompt, `line` and `cursor`.
const { stringWidth, stripVTControlCharacters } = internalBinding('inspect');
const { clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');

/** Where the cursor is after `text` is written from the start of a row. @this {LineReader} @param {string} text */
function _getDisplayPos(text) {
  const { columns, tabSize } = this;
  let rows = 0;
  let offset = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === '\n') {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (character === '\t') {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = stringWidth(character);
      // A wide character does not fit in the last column, and moves to the next row whole.
      offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
    }
  }
  const cols = offset % columns;
  return { cols, rows: rows + (offset - cols) / columns };
}

/** @this {LineReader} */
function getCursorPos() {
  return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
}

/** @this {LineReader} */
function _refreshLine() {
  const { output } = this;
  const text = this._prompt + this.line;
  const end = this._getDisplayPos(text);
  const cursor = this.getCursorPos();
  moveCursor(output, 0, -(this.prevRows || 0));
  cursorTo(output, 0);
  clearScreenDown(output);
  this._writeToOutput(text);
  // A terminal opens a new row only when something is written there.
  if (end.cols === 0) this._writeToOutput(' ');
  cursorTo(output, cursor.cols);
  moveCursor(output, 0, cursor.rows - end.rows);
  this.prevRows = cursor.rows;
}

/** @this {LineReader} @param {number} distance in code units */
function _moveCursor(distance) {
  if (distance === 0) return;
  const before = this.getCursorPos();
  this.cursor = Math.max(0, Math.min(this.cursor + distance, this.line.length));
  const after = this.getCursorPos();
  if (after.rows === before.rows) moveCursor(this.output, after.cols - before.cols, 0);
  else this._refreshLine();
}

/** @this {LineReader} @param {string} text */
function _insertString(text) {
  const { line, cursor } = this;
  const atEnd = cursor >= line.length;
  // Pasted text is echoed as it comes: laying the line out again for each character would be quadratic.
  const rowBefore = atEnd && this.isCompletionEnabled ? this.getCursorPos().rows : Infinity;
  this.line = line.slice(0, cursor) + text + line.slice(cursor);
  this.cursor += text.length;
  const echo = !this.isCompletionEnabled || (atEnd && this.getCursorPos().rows <= rowBefore);
  if (echo) this._writeToOutput(text);
  else this._refreshLine();
}

/** @this {LineReader} */
function clearLine() {
  this._moveCursor(Infinity);
  this._writeToOutput('\r\n');
  this.line = '';
  this.cursor = 0;
  this.prevRows = 0;
}

module.exports = {
  _getCursorPos: getCursorPos,
  _getDisplayPos,
  _insertString,
  _moveCursor,
  _refreshLine,
  clearLine,
  getCursorPos,
};
