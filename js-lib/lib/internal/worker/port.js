// `MessagePort` and `MessageChannel`.

const binding = internalBinding('worker');
const { missingArgs, typeError } = internalBinding('errors');
const { Event, defineEventHandler, registryOf } = require('internal/events/event-target');
const { invalidThis, showWebObject } = require('internal/shared/web-class');
const { NodeEventTarget } = require('internal/events/node-event-target');

/** Holds the native port's id. */
const PORT = Symbol.for('minode.port');

/** @param {any} port */
function idOf(port) {
  if (port?.[PORT] === undefined) throw invalidThis('MessagePort');
  return port[PORT];
}

/** Only channels and messages make ports. @type {any} */
const MessagePort = function () {
  throw typeError('ERR_CONSTRUCT_CALL_INVALID', 'Illegal constructor');
};

class PortMethods extends NodeEventTarget {
  /**
   * @param {unknown} value
   * @param {unknown} [transfer]
   */
  postMessage(value, transfer) {
    if (arguments.length === 0) throw missingArgs('value');
    binding.post(
      idOf(this),
      value,
      transfer === undefined ? undefined : require('internal/worker/clone').toTransferList(transfer),
    );
  }

  start() {
    binding.setStarted(idOf(this), true);
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    binding.close(idOf(this));
  }

  ref() {
    binding.setRef(idOf(this), true);
  }

  unref() {
    binding.setRef(idOf(this), false);
  }

  hasRef() {
    return binding.hasRef(idOf(this));
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const active = binding.isOpen(idOf(this));
    return showWebObject(this, active ? { active, refed: this.hasRef() } : { active }, depth, options);
  }
}

MessagePort.prototype = Object.defineProperties(PortMethods.prototype, {
  constructor: { value: MessagePort },
  [Symbol.toStringTag]: { value: 'MessagePort', configurable: true },
});
defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');

/**
 * @this {object}
 * @param {string} type
 * @param {unknown} value
 * @param {object[]} [ports]
 */
function dispatch(type, value, ports) {
  if (type !== 'close') {
    registryOf(this).deliver(type, value, () =>
      require('internal/worker/message-event').messageEvent(type, value, ports),
    );
  } else if (registryOf(this).lists.has(type)) {
    registryOf(this).dispatch(new Event(type));
  }
}

/**
 * A port receives, and holds the loop, from its first `message` listener until its last is removed.
 * @param {number} id
 * @returns {any}
 */
function wrapPort(id) {
  const port = Object.defineProperty(new PortMethods(), PORT, { value: id });
  let wasHeard = false;
  registryOf(port).onChange = (type, count) => {
    if (type !== 'message' || wasHeard === count > 0) return;
    wasHeard = count > 0;
    binding.setRef(id, wasHeard);
    binding.setStarted(id, wasHeard);
  };
  binding.listen(id, port, dispatch);
  return port;
}

function MessageChannel() {
  if (!new.target) throw typeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  const ids = binding.openChannel();
  this.port1 = wrapPort(ids[0]);
  this.port2 = wrapPort(ids[1]);
}

/** @param {any} port a `MessagePort` or a `BroadcastChannel` */
function receiveMessageOnPort(port) {
  const id = port?.[PORT] ?? require('internal/worker/broadcast').portOf(port);
  if (id === undefined) throw typeError('ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  return binding.receive(id);
}

module.exports = { MessageChannel, MessagePort, receiveMessageOnPort, wrapPort };
