const binding = internalBinding('worker');
const { missingArgs } = internalBinding('errors');
const { EventTarget, defineEventHandler } = require('internal/events/event-target');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');
const { messageEvent } = require('internal/worker/message-event');

/** @type {WeakMap<object, { name: string, id: number }>} */
const channels = new WeakMap();

/** @param {object} channel */
function stateOf(channel) {
  const state = channels.get(channel);
  if (!state) throw invalidThis('BroadcastChannel');
  return state;
}

class BroadcastChannel extends EventTarget {
  /** @param {unknown} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    const text = `${name}`;
    // The prefix keeps programs out of the groups that threads use among themselves.
    const id = binding.join(`channel ${text}`);
    channels.set(this, { name: text, id });
    binding.listen(id, this, (type, value) => {
      if (binding.isOpen(id)) this.dispatchEvent(messageEvent(type, value, []));
    });
    binding.setRef(id, true);
    binding.setStarted(id, true);
  }

  get name() {
    return stateOf(this).name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const { id } = stateOf(this);
    if (arguments.length === 0) throw missingArgs('message');
    if (!binding.isOpen(id)) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    binding.post(id, message);
  }

  close() {
    binding.close(stateOf(this).id);
  }

  ref() {
    binding.setRef(stateOf(this).id, true);
    return this;
  }

  unref() {
    binding.setRef(stateOf(this).id, false);
    return this;
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { name, id } = stateOf(this);
    return showWebObject(this, { name, active: binding.isOpen(id) }, depth, options);
  }
}

exposeWebClass(BroadcastChannel);
for (const name of ['ref', 'unref']) Object.defineProperty(BroadcastChannel.prototype, name, { enumerable: false });
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');

module.exports = { BroadcastChannel, portOf: (/** @type {object} */ channel) => channels.get(channel)?.id };
