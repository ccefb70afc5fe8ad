'use strict';

/** Random choices that a seed decides. */
class Chooser {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** @param {number} limit */
  below(limit) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 4) % limit;
  }

  /** @template T @param {T[]} choices */
  pick(choices) {
    return choices[this.below(choices.length)];
  }
}

module.exports = { Chooser };
