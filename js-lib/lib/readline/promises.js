const { invalidArgType } = internalBinding('errors');
const { checkBoolean, checkInteger } = internalBinding('validate');
const { BaseInterface, ask } = require('internal/readline/interface');
const { sequences } = require('internal/readline/cursor');

class Interface extends BaseInterface {
  /** @param {string} query @param {{ signal?: AbortSignal }} [options] @returns {Promise<string>} */
  question(query, options) {
    return ask(this, query, options);
  }
}

/** Collects cursor movements, to write them together. */
class Readline {
  #stream;
  #autoCommit;
  /** @type {string[]} */
  #pending = [];

  /** @param {Writable} stream @param {{ autoCommit?: boolean }} [options] */
  constructor(stream, options = undefined) {
    if (!require('internal/stream/status').isWritable(stream)) throw invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#autoCommit = checkBoolean(options?.autoCommit ?? false, 'options.autoCommit');
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (this.#autoCommit) process.nextTick(() => this.#stream.write(sequence));
    else this.#pending.push(sequence);
    return this;
  }

  /** @param {number} x @param {number} [y] */
  cursorTo(x, y = undefined) {
    return this.#add(sequences.cursorTo(checkInteger(x, 'x'), y == null ? undefined : checkInteger(y, 'y')));
  }

  /** @param {number} dx @param {number} dy */
  moveCursor(dx, dy) {
    return dx || dy ? this.#add(sequences.moveCursor(checkInteger(dx, 'dx'), checkInteger(dy, 'dy'))) : this;
  }

  /** @param {number} direction */
  clearLine(direction) {
    return this.#add(sequences.clearLine(checkInteger(direction, 'dir', -1, 1)));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown);
  }

  commit() {
    return new Promise((resolve) => {
      this.#stream.write(this.#pending.splice(0).join(''), resolve);
    });
  }

  rollback() {
    this.#pending = [];
    return this;
  }
}

module.exports = {
  Interface,
  Readline,
  createInterface: (/** @type {ConstructorParameters<typeof BaseInterface>} */ ...args) => new Interface(...args),
};
