const { checkNumber, checkString } = internalBinding('validate');
const { addBareListener, registryOf } = internalBinding('event_target');
const { CustomEvent, EventTarget } = require('internal/events/event-target');

/** An event target that also has an emitter's methods, as `MessagePort` does. */
class NodeEventTarget extends EventTarget {
  static defaultMaxListeners = 10;

  /** @param {string} type @param {unknown} [value] */
  emit(type, value) {
    const registry = registryOf(this);
    const heard = registry.isHeard(checkString(type, 'type'));
    registry.deliver(this, type, value, () => eventFor(type, value));
    return heard;
  }

  /** @param {string} type @param {Listener} listener */
  on(type, listener) {
    addBareListener(this, type, listener, false);
    return this;
  }

  /** @param {string} type @param {Listener} listener */
  addListener(type, listener) {
    return NodeEventTarget.prototype.on.call(this, type, listener);
  }

  /** @param {string} type @param {Listener} listener */
  once(type, listener) {
    addBareListener(this, type, listener, true);
    return this;
  }

  /** @param {string} type @param {Listener} listener @param {object} [options] */
  off(type, listener, options) {
    registryOf(this);
    this.removeEventListener(type, listener, options);
    return this;
  }

  /** @param {string} type @param {Listener} listener @param {object} [options] */
  removeListener(type, listener, options) {
    return NodeEventTarget.prototype.off.call(this, type, listener, options);
  }

  /** @param {string} [type] all types by default */
  removeAllListeners(type) {
    const registry = registryOf(this);
    for (const name of type === undefined ? registry.types() : [String(type)]) registry.forgetAll(name);
    return this;
  }

  eventNames() {
    return registryOf(this).types();
  }

  /** @param {string} type */
  listenerCount(type) {
    return registryOf(this).callbacks(String(type)).length;
  }

  getMaxListeners() {
    return registryOf(this).limit();
  }

  setMaxListeners(limit = internalBinding('events').defaultMaxListeners()) {
    registryOf(this).setLimit(checkNumber(limit, 'setMaxListeners', 0));
  }
}

for (const name of Object.getOwnPropertyNames(NodeEventTarget.prototype)) {
  Object.defineProperty(NodeEventTarget.prototype, name, { enumerable: name !== 'constructor' });
}

/**
 * Wraps an emitted value for the listeners that were added with `addEventListener`.
 * @param {string} type @param {unknown} value @param {object[]} [ports] those that came with a message
 * @returns {Event}
 */
function eventFor(type, value, ports) {
  if (type !== 'message' && type !== 'messageerror') return new CustomEvent(type, { detail: value });
  return require('internal/worker/message-event').messageEvent(type, value, ports);
}

module.exports = { NodeEventTarget, eventFor };
