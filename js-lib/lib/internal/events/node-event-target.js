const { checkFunction, checkNumber, checkString } = internalBinding('validate');
const { CustomEvent, EventTarget, registryOf } = require('internal/events/event-target');

/** The key of the method that wraps an emitted value for listeners added with `addEventListener`. */
const MAKE_EVENT = Symbol('makeEvent');

/** An event target that also has an emitter's methods, as `MessagePort` does. */
class NodeEventTarget extends EventTarget {
  /**
   * @param {string} type
   * @param {unknown} detail
   * @returns {any}
   */
  [MAKE_EVENT](type, detail) {
    return new CustomEvent(type, { detail });
  }

  /**
   * @param {string} type
   * @param {unknown} [value]
   */
  emit(type, value) {
    const registry = registryOf(this);
    const heard = registry.lists.has(checkString(type, 'type'));
    registry.deliver(type, value, () => this[MAKE_EVENT](type, value));
    return heard;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   */
  on(type, listener) {
    registryOf(this).add(type, { callback: checkFunction(listener, 'listener'), capture: false, bare: true });
    return this;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   */
  once(type, listener) {
    const callback = checkFunction(listener, 'listener');
    registryOf(this).add(type, { callback, capture: false, bare: true, once: true });
    return this;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   * @param {object} [options]
   */
  off(type, listener, options) {
    this.removeEventListener(type, listener, options);
    return this;
  }

  /** @param {string} [type] all types by default */
  removeAllListeners(type) {
    const registry = registryOf(this);
    for (const name of type === undefined ? this.eventNames() : [String(type)]) {
      registry.lists.get(name)?.forEach((listener) => registry.remove(name, listener));
    }
    return this;
  }

  eventNames() {
    return Array.from(registryOf(this).lists.keys());
  }

  /** @param {string} type */
  listenerCount(type) {
    return registryOf(this).lists.get(String(type))?.length ?? 0;
  }

  getMaxListeners() {
    return registryOf(this).limit;
  }

  /** @param {number} limit */
  setMaxListeners(limit) {
    registryOf(this).setLimit(checkNumber(limit, 'setMaxListeners', 0));
  }
}

const { on, off } = NodeEventTarget.prototype;
Object.assign(NodeEventTarget.prototype, { addListener: on, removeListener: off });

module.exports = { MAKE_EVENT, NodeEventTarget };
