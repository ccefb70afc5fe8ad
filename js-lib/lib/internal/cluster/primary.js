// The primary's half of `cluster`: it starts workers, follows their state, and opens sockets for them.
const { Worker, createCluster, listenTo, tell } = require('internal/cluster/common');

const SCHED_NONE = 1;
const SCHED_RR = 2;

/** @type {Map<string, Cluster.Service>} */
const services = new Map();
/** @type {Function[]} */
const whenEmpty = [];
/** `schedulingPolicy` as it was at the first setup. @type {number | undefined} */
let policy;
let lastId = 0;

const cluster = Object.assign(createCluster(false), {
  /** @type {Record<number, Cluster.Worker>} */
  workers: {},
  /** @type {Cluster.Settings} */
  settings: {},
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
  setupPrimary,
  setupMaster: setupPrimary,
  fork,
  disconnect,
});

/** @param {Cluster.Settings} [options] */
function setupPrimary(options) {
  const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = (cluster.settings = { ...defaults, ...cluster.settings, ...options });
  policy ??= cluster.schedulingPolicy;
  if (policy !== SCHED_NONE && policy !== SCHED_RR) {
    throw internalBinding('errors').invalidArgValue('cluster.schedulingPolicy', policy);
  }
  process.nextTick(() => cluster.emit('setup', settings));
}

/** @param {Cluster.Worker} worker @param {string} key */
function leave(worker, key) {
  const service = services.get(key);
  service?.remove(worker);
  if (service?.members.size === 0) services.delete(key);
}

/** @param {Cluster.Worker} worker */
function leaveAll(worker) {
  for (const key of [...services.keys()]) leave(worker, key);
}

/** @param {Cluster.Worker} worker */
function forget(worker) {
  delete cluster.workers[worker.id];
  if (Object.keys(cluster.workers).length === 0) for (const callback of whenEmpty.splice(0)) callback();
}

/** A socket's path has room for only 107 bytes. @param {string} absolute */
function shortestPath(absolute) {
  const relative = require('path').relative(process.cwd(), absolute);
  return relative.length < absolute.length ? relative : absolute;
}

/**
 * Opens the socket that a worker asks for, unless another has.
 * @param {Cluster.Worker} worker @param {Cluster.Message} request
 */
function serve(worker, { seq: ack, key = '', place }) {
  if (worker.exitedAfterDisconnect || !place) return;
  const { RoundRobinService, SharedService } = require('internal/cluster/services');
  const takesTurns = policy === SCHED_RR && typeof place.addressType === 'number';
  if (place.port < 0 && place.address?.[0] === '/') place.address = shortestPath(place.address);
  try {
    const service = services.get(key) ?? (takesTurns ? new RoundRobinService(place, key) : new SharedService(place));
    services.set(key, service);
    const { handle, ...details } = service.add(worker);
    tell(worker.process, { ack, ...details }, handle);
  } catch (cause) {
    tell(worker.process, { ack, errno: /** @type {NodeError} */ (cause).errno ?? internalBinding('net').EINVAL });
  }
}

/**
 * Moves a worker to a state, and tells its listeners and the cluster's.
 * @param {Cluster.Worker} worker @param {string} state @param {string} event @param {...unknown} args
 */
function announce(worker, state, event, ...args) {
  worker.state = state;
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

/** @param {Record<string, unknown>} [env] */
function fork(env) {
  cluster.setupPrimary();
  const { exec, args, execArgv = [], cwd, gid, serialization, silent, stdio, uid, windowsHide } = cluster.settings;
  const id = ++lastId;
  const variables = { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` };
  const options = { cwd, env: variables, serialization, silent, windowsHide, execArgv: [...execArgv], stdio, gid, uid };
  const child = /** @type {Cluster.Peer} */ (require('child_process').fork(exec, args, options));
  const worker = new Worker({ id, process: child });

  worker.on('message', cluster.emit.bind(cluster, 'message', worker));
  child.once('exit', (/** @type {number | null} */ code, /** @type {string | null} */ signal) => {
    if (!worker.isConnected()) forget(worker);
    worker.exitedAfterDisconnect ??= false;
    announce(worker, 'dead', 'exit', code, signal);
  });
  child.once('disconnect', () => {
    leaveAll(worker);
    if (worker.isDead()) forget(worker);
    worker.exitedAfterDisconnect ??= false;
    announce(worker, 'disconnected', 'disconnect');
  });
  listenTo(child, {
    online: () => announce(worker, 'online', 'online'),
    listening: ({ info }) => announce(worker, 'listening', 'listening', { ...info, fd: info?.fd }),
    queryServer: (request) => serve(worker, request),
    close: ({ key = '' }) => leave(worker, key),
    exitedAfterDisconnect({ seq }) {
      worker.exitedAfterDisconnect = true;
      tell(child, { ack: seq });
    },
  });
  process.nextTick(() => cluster.emit('fork', worker));
  return (cluster.workers[id] = worker);
}

/** @param {Function} [callback] */
function disconnect(callback) {
  const workers = Object.values(cluster.workers);
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
  if (typeof callback !== 'function') return;
  if (workers.length > 0) whenEmpty.push(callback);
  else process.nextTick(callback);
}

Worker.prototype.disconnect = function () {
  this.exitedAfterDisconnect = true;
  tell(this.process, { act: 'disconnect' });
  leaveAll(this);
  forget(this);
  return this;
};

Worker.prototype.destroy = function (signal) {
  this.process.kill(signal || 'SIGTERM');
};

module.exports = { cluster };
