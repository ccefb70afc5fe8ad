// The listeners of one event target.
const { stateOf } = require('internal/events/event');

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
 * @property {Entry} [next] kept after removal, so that a dispatch that stands here can go on
 */

/** An `onTYPE` property that holds no function keeps its place, but does not count. @param {Entry} entry */
const isListening = (entry) => !('handler' in entry) || typeof entry.handler === 'function';

class Registry {
  /** @type {Map<string, Entry[]>} */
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
    return this.lists.get(type)?.map((entry) => entry.callback) ?? [];
  }

  /** @param {string} type */
  isHeard(type) {
    return this.lists.get(type)?.some(isListening) ?? false;
  }

  /** @param {string} type @param {unknown} callback @param {boolean} capture */
  find(type, callback, capture) {
    return this.lists.get(type)?.find((entry) => entry.callback === callback && entry.capture === capture);
  }

  /** @param {object} target @param {string} type @param {Entry} entry */
  add(target, type, entry) {
    if (this.find(type, entry.callback, entry.capture)) return;
    const list = this.lists.get(type) ?? [];
    if (list.length > 0) list[list.length - 1].next = entry;
    else this.lists.set(type, list);
    list.push(entry);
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
    const index = list.indexOf(entry);
    if (index > 0) list[index - 1].next = entry.next;
    list.splice(index, 1);
    entry.removed = true;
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
    for (let entry = this.lists.get(type)?.[0], next; entry; entry = next) {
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
