// `MessagePort` and `MessageChannel`.
const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');
const { registryOf } = internalBinding('event_target');
const { Event, defineEventHandler } = require('internal/events/event-target');
const { NodeEventTarget, eventFor } = require('internal/events/node-event-target');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');
const { postTo } = require('internal/worker/link');

/** Holds the native port's id. */
const PORT = Symbol.for('minode.port');

/** @param {object | undefined} port @returns {number | undefined} */
const findId = (port) => (port && Object.hasOwn(port, PORT) ? Reflect.get(port, PORT) : undefined);

/** @param {object} port */
function idOf(port) {
  const id = findId(port);
  if (id === undefined) throw new TypeError('Illegal invocation');
  return id;
}

class MessagePortCloseEvent extends Event {}

/** Only channels and messages make ports. */
function MessagePort() {
  throw nodeError('ERR_CONSTRUCT_CALL_INVALID');
}

class Port extends NodeEventTarget {
  /** @param {[value?: unknown, transfer?: unknown]} args */
  postMessage(...args) {
    return postTo(idOf(this), args);
  }

  start() {
    binding.setStarted(idOf(this), true);
  }

  /** @param {Function} [callback] */
  close(callback) {
    const id = idOf(this);
    if (typeof callback === 'function') this.once('close', callback);
    binding.close(id);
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

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (findId(this) === undefined) return this;
    if (depth < 0) return '[MessagePort]';
    const active = binding.isOpen(idOf(this));
    const fields = active ? { active, refed: this.hasRef() } : { active };
    return showWebObject(this, fields, depth, { ...options, depth: null });
  }
}

Object.setPrototypeOf(MessagePort, NodeEventTarget);
MessagePort.prototype = Object.defineProperty(Port.prototype, 'constructor', { value: MessagePort });
exposeWebClass(MessagePort);
defineEventHandler(Port.prototype, 'message');
defineEventHandler(Port.prototype, 'messageerror');

/** @this {Port} @param {string} type @param {unknown} value @param {object[]} [ports] */
function dispatch(type, value, ports) {
  const registry = registryOf(this);
  if (type !== 'close') registry.deliver(this, type, value, () => eventFor(type, value, ports));
  else if (registry.isHeard(type)) this.dispatchEvent(new MessagePortCloseEvent(type));
}

/** A port receives, and holds the loop, from its first `message` listener until its last is removed. @param {number} id */
function wrapPort(id) {
  const port = Object.defineProperty(new Port(), PORT, { value: id });
  const registry = registryOf(port);
  let wasHeard = false;
  registry.watch((type) => {
    if (type !== 'message' || wasHeard === registry.isHeard(type)) return;
    wasHeard = !wasHeard;
    binding.setRef(id, wasHeard);
    binding.setStarted(id, wasHeard);
  });
  binding.listen(id, port, dispatch);
  return port;
}

/** @this {{ port1: Port, port2: Port }} */
function MessageChannel() {
  if (!new.target) throw nodeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  [this.port1, this.port2] = binding.openChannel().map(wrapPort);
}

exposeWebClass(MessageChannel);

/** @param {object} port a `MessagePort` or a `BroadcastChannel` */
function receiveMessageOnPort(port) {
  const id = findId(port) ?? require('internal/worker/broadcast').portOf(port);
  if (id === undefined) throw nodeError('ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  return binding.receive(id);
}

module.exports = {
  MessageChannel: require('internal/shared/inherit')(MessageChannel),
  MessagePort,
  findId,
  receiveMessageOnPort,
  wrapPort,
};
