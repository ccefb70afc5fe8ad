// What the primary and its workers share: the Worker class, and the requests that they make of each other.
const EventEmitter = require('events');
const inherit = require('internal/shared/inherit');

/** @type {Map<number, Cluster.Reply>} by the number of the request */
const awaited = new Map();
let lastRequest = 0;

/** @this {Cluster.Worker} @param {{ id?: number, state?: string, process?: Cluster.Peer } | null} [options] */
function Worker(options) {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  EventEmitter.call(this);
  this.exitedAfterDisconnect = undefined;
  this.state = options?.state || 'none';
  this.id = (options?.id ?? 0) | 0;
  if (!options?.process) return;
  this.process = options.process;
  for (const event of ['error', 'message']) this.process.on(event, this.emit.bind(this, event));
}

const WorkerClass = inherit(Worker, EventEmitter, {
  send(...args) {
    return Boolean(this.process.send?.(...args));
  },
  kill(signal) {
    this.destroy(signal);
  },
  isDead() {
    return (this.process.exitCode ?? this.process.signalCode ?? null) !== null;
  },
  isConnected() {
    return Boolean(this.process.connected);
  },
});

/**
 * Sends a message of the cluster's own, unless the peer has gone.
 * @param {Cluster.Peer} peer @param {Cluster.Message} message @param {object} [handle] @param {Cluster.Reply} [onReply]
 */
function tell(peer, message, handle, onReply) {
  if (!peer.connected) return;
  if (onReply) awaited.set(++lastRequest, onReply);
  peer.send?.({ cmd: 'NODE_CLUSTER', ...message, seq: onReply && lastRequest }, handle, { keepOpen: true }, () => {});
}

/**
 * Passes each request of `peer` to the handler for its `act`.
 * @param {Cluster.Peer} peer @param {Record<string, Cluster.Reply>} handlers
 */
function listenTo(peer, handlers) {
  peer.on('internalMessage', (/** @type {Cluster.Message} */ message, /** @type {unknown} */ handle) => {
    if (message.cmd !== 'NODE_CLUSTER') return;
    const { ack = 0, act = '' } = message;
    const handler = awaited.get(ack) ?? (Object.hasOwn(handlers, act) ? handlers[act] : undefined);
    awaited.delete(ack);
    handler?.(message, handle);
  });
}

/** The module, with the members that every process has. @param {boolean} isWorker */
function createCluster(isWorker) {
  return Object.assign(new EventEmitter(), {
    isWorker,
    isMaster: !isWorker,
    isPrimary: !isWorker,
    Worker: WorkerClass,
  });
}

module.exports = { Worker: WorkerClass, createCluster, listenTo, tell };
