// Moving a terminal's cursor and clearing its screen.
const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkFunction } = internalBinding('validate');

/** @typedef {Writable | null | undefined} Output */

const CSI = '\x1b[';

/** @param {number} distance @param {string} back @param {string} forward */
function step(distance, back, forward) {
  if (distance < 0) return `${CSI}${-distance}${back}`;
  return distance > 0 ? `${CSI}${distance}${forward}` : '';
}

const sequences = {
  /** @type {(x: number, y?: number) => string} */
  cursorTo: (x, y) => (typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`),
  /** @type {(dx: number, dy: number) => string} */
  moveCursor: (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B'),
  /** @param {number} direction to the left of the cursor if negative, to the right if positive, else all */
  clearLine(direction) {
    if (direction < 0) return `${CSI}1K`;
    return direction > 0 ? `${CSI}0K` : `${CSI}2K`;
  },
  clearScreenDown: `${CSI}0J`,
};

/** @param {Output} stream @param {string} sequence @param {Function} [callback] @returns {boolean} */
function send(stream, sequence, callback) {
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (stream != null && sequence) return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

/**
 * @param {Output} stream @param {number} x @param {number | Function} [y] @param {Function} [callback]
 * @returns {boolean}
 */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream != null && typeof x !== 'number' && typeof y === 'number') {
    throw nodeError('ERR_INVALID_CURSOR_POS');
  }
  return send(stream, typeof x === 'number' ? sequences.cursorTo(x, y) : '', callback);
}

module.exports = {
  cursorTo,
  /** @type {(stream: Output, dx: number, dy: number, callback?: Function) => boolean} */
  moveCursor: (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback),
  /** @type {(stream: Output, direction: number, callback?: Function) => boolean} */
  clearLine: (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback),
  /** @type {(stream: Output, callback?: Function) => boolean} */
  clearScreenDown: (stream, callback) => send(stream, sequences.clearScreenDown, callback),
  sequences,
};
