// The listeners of one event target.
const { stateOf } = require('internal/events/event');
const examination = internalBinding('examination');

const mishaps = lazy.functions({}, 'internal/events/mishaps', ['throwOnNextTick', 'warnOfTargetLeak']);

/**
 * @typedef {object} Entry
 * @property {Function | { handleEvent?: Function }} callback
 * @property {boolean} capture
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [insistent] runs even after `stopImmediatePropagation`
 * @property {boolean} [bare] added as to an emitter, so it is given the event's value and not the event
 * @property {unknown} [handler] only for the entry behind an `onTYPE` property: what that was set to
 * @property {boolean} [removed]
 * @property {Entry} [previous]
 * @property {Entry} [next] kept after removal, so that a dispatch that stands here can go on
 */

/** An `onTYPE` property that holds no function keeps its place, but does not count. @param {Entry} entry */
const isListening = (entry) => !('handler' in entry) || typeof entry.handler === 'function';

/** The listeners of one type in their order, any of which is found and removed in constant time. */
class List {
  /** @type {Entry | undefined} */
  first;
  /** @type {Entry | undefined} */
  last;
  length = 0;
  /** @type {Map<unknown, Entry>} */
  #bubbling = new Map();
  /** @type {Map<unknown, Entry> | undefined} */
  #capturing;

  /** @param {boolean} capture */
  byCallback(capture) {
    return capture ? (this.#capturing ??= new Map()) : this.#bubbling;
  }

  /** @param {(entry: Entry) => boolean} accept */
  find(accept) {
    let entry = this.first;
    while (entry && !accept(entry)) entry = entry.next;
    return entry;
  }

  /** A copy of the entries. */
  slice() {
    const entries = [];
    for (let entry = this.first; entry; entry = entry.next) entries.push(entry);
    return entries;
  }

  callbacks() {
    return this.slice().map((entry) => entry.callback);
  }

  /** @param {Entry} entry */
  append(entry) {
    this.byCallback(entry.capture).set(entry.callback, entry);
    if (this.last) this.last.next = entry;
    else this.first = entry;
    entry.previous = this.last;
    this.last = entry;
    this.length++;
  }

  /** @param {Entry} entry */
  remove(entry) {
    const { previous, next } = entry;
    this.byCallback(entry.capture).delete(entry.callback);
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    entry.removed = true;
    this.length--;
  }
}

class Registry {
  /** @type {Map<string, List>} */
  lists = new Map();
  limit = internalBinding('events').defaultMaxListeners();
  warned = false;
  /** Told of each change, for targets that act on being listened to. @type {((type: string) => void) | undefined} */
  onChange;

  /** @param {number} limit */
  setLimit(limit) {
    this.limit = limit;
    this.warned = false;
  }

  /** @param {string} type */
  callbacks(type) {
    return this.lists.get(type)?.callbacks() ?? [];
  }

  /** @param {string} type */
  isHeard(type) {
    return this.lists.get(type)?.find(isListening) !== undefined;
  }

  /** @param {string} type @param {unknown} callback @param {boolean} capture */
  find(type, callback, capture) {
    return this.lists.get(type)?.byCallback(capture).get(callback);
  }

  /** @param {object} target @param {string} type @param {Entry} entry */
  add(target, type, entry) {
    if (this.find(type, entry.callback, entry.capture)) return;
    const list = this.lists.get(type) ?? new List();
    if (list.length === 0) this.lists.set(type, list);
    list.append(entry);
    if (examination.isObserving) examination.noteListener(list, type, entry.callback);
    if (this.limit > 0 && list.length > this.limit && !this.warned) {
      this.warned = true;
      mishaps.warnOfTargetLeak(target, type, list.length, this.limit);
    }
    this.onChange?.(type);
  }

  /** @param {string} type @param {unknown} callback @param {boolean} capture */
  forget(type, callback, capture) {
    const entry = this.find(type, callback, capture);
    const list = this.lists.get(type);
    if (!entry || !list) return;
    list.remove(entry);
    if (list.length === 0) this.lists.delete(type);
    this.onChange?.(type);
  }

  /** @param {string} type */
  handlerOf(type) {
    return this.lists.get(type)?.find((entry) => 'handler' in entry);
  }

  /** @param {object} target @param {string} type @param {unknown} handler */
  setHandler(target, type, handler) {
    const known = this.handlerOf(type);
    if (known) {
      known.handler = handler;
      this.onChange?.(type);
      return;
    }
    /** @this {object} @param {Event} event */
    function callback(event) {
      if (typeof entry.handler === 'function') return entry.handler.call(this, event);
    }
    /** @type {Entry} */
    const entry = { callback, capture: false, handler };
    this.add(target, type, entry);
  }

  /**
   * As in Node, a listener that is added meanwhile runs too, unless the last one added it.
   * @param {object} target @param {string} type
   * @param {unknown} value what bare listeners are given
   * @param {() => Event} makeEvent called at most once, when another listener needs it
   */
  deliver(target, type, value, makeEvent) {
    let event, state;
    for (let entry = this.lists.get(type)?.first, next; entry; entry = next) {
      next = entry.next;
      if (entry.removed) continue;
      if (!event && !entry.bare) {
        event = makeEvent();
        state = stateOf(event);
        state.target = target;
        state.dispatching = true;
      }
      if (state?.stoppedImmediately && !entry.insistent) continue;
      if (entry.once) this.forget(type, entry.callback, entry.capture);
      if (state) state.passive = entry.passive;
      callListener(entry.callback, target, entry.bare ? value : event);
    }
    if (state) state.passive = state.dispatching = false;
  }
}

/**
 * A listener's failure does not stop the dispatch: it becomes an uncaught exception.
 * @param {Entry['callback']} callback @param {object} target @param {unknown} argument
 */
function callListener(callback, target, argument) {
  try {
    /** @type {Partial<PromiseLike<unknown>> | undefined} */
    const result = typeof callback === 'function' ? callback.call(target, argument) : callback.handleEvent?.(argument);
    if (typeof result?.then === 'function') result.then(undefined, mishaps.throwOnNextTick);
  } catch (thrown) {
    mishaps.throwOnNextTick(thrown);
  }
}

module.exports = { Registry };
