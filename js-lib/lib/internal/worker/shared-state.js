// Lets a clone share its original's state, where both are on one thread. On another thread it gets a copy.
const { threadId } = internalBinding('worker');

/** @typedef {[thread: number, id: number]} Token */

/** @type {WeakMap<object, Token>} */
const tokens = new WeakMap();
/** @type {Map<number, WeakRef<object>>} */
const states = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ id) => states.delete(id));
let lastId = 0;

/** What a message carries for `find`. @param {object} state @returns {Token} */
function tokenFor(state) {
  const known = tokens.get(state);
  if (known) return known;
  tokens.set(state, [threadId, ++lastId]);
  states.set(lastId, new WeakRef(state));
  collected.register(state, lastId);
  return [threadId, lastId];
}

/** The state itself, if it is on this thread and still in use. @template T @param {Token} token @param {T} copy @returns {T} */
function find([thread, id], copy) {
  return /** @type {T | undefined} */ (thread === threadId ? states.get(id)?.deref() : undefined) ?? copy;
}

module.exports = { find, tokenFor };
