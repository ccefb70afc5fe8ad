'use strict';
// Stands between a generator's loop and its iterator, to tell whether the loop has been left without closing it.

const { apply } = Reflect;

engine.exports = class LoopIterator {
  /** Undefined unless the loop is under way. @type {Iterator<unknown> | undefined} */
  iterator;
  isAdapted = false;
  /** What `return` gave. @type {unknown} */
  result;

  /** What the loop should iterate in place of `iterable`. @param {any} iterable @param {boolean} isAwaited */
  of(iterable, isAwaited) {
    if (!isAwaited && Array.isArray(iterable)) return iterable;
    const asyncMethod = isAwaited ? iterable?.[Symbol.asyncIterator] : undefined;
    const method = asyncMethod ?? iterable?.[Symbol.iterator];
    if (typeof method !== 'function') return iterable;
    /** @type {Iterator<unknown>} */
    const iterator = apply(method, iterable, []);
    const { next } = iterator;
    const standIn = { next: () => apply(next, iterator, []), throw: iterator.throw?.bind(iterator) };
    Object.defineProperty(standIn, 'return', { get: () => this.#takeReturn() });
    this.iterator = iterator;
    this.isAdapted = isAwaited && !asyncMethod;
    return { [asyncMethod ? Symbol.asyncIterator : Symbol.iterator]: () => standIn };
  }

  #takeReturn() {
    const { iterator } = this;
    this.iterator = undefined;
    return iterator?.return?.bind(iterator);
  }

  /** Closes the iterator if it is still open, and returns whether `for await` would then await `result`. */
  close() {
    if (this.iterator === undefined) return false;
    const close = this.#takeReturn();
    const step = close?.();
    this.result = this.isAdapted && close ? Promise.resolve(step?.value).then(() => {}) : step;
    return this.isAdapted || close !== undefined;
  }
};
