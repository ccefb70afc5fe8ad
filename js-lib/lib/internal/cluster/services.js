// The sockets that the primary opens for its workers. Each stays open for as long as one of them uses it.
const { tell } = require('internal/cluster/common');
const { openListener } = require('internal/net/listen');

/** The workers are all given the socket, and the kernel decides which of them gets what arrives. */
class SharedService {
  /** @type {Set<Cluster.Worker>} */
  members = new Set();
  #handle;

  /** @param {Cluster.Place} place */
  constructor(place) {
    this.#handle = typeof place.addressType === 'string' ? openDatagrams(place) : openListener(place);
    if ('pause' in this.#handle) this.#handle.pause();
  }

  /**
   * Gives what the worker is to be sent.
   * @param {Cluster.Worker} worker @returns {{ handle?: object, sockname?: object }}
   */
  add(worker) {
    this.members.add(worker);
    return { handle: this.#handle };
  }

  /** @param {Cluster.Worker} worker */
  remove(worker) {
    if (this.members.delete(worker) && this.members.size === 0) this.#handle.close();
  }
}

/** A UDP socket that is bound, and receives nothing here. @param {Cluster.Place} place */
function openDatagrams({ addressType, address, port, fd, options }) {
  const socket = require('dgram').createSocket(`${addressType}`);
  try {
    if (fd === undefined) socket._native?.bind(`${address}`, port, { type: socket.type, ...options });
    else socket._native?.open(fd);
    return socket;
  } catch (cause) {
    socket.close();
    throw cause;
  }
}

/** The primary accepts connections, and gives each to the worker that has waited longest. */
class RoundRobinService {
  /** @type {Set<Cluster.Worker>} */
  members = new Set();
  /** @type {Set<Cluster.Worker>} those with no connection on its way to them */
  #free = new Set();
  /** @type {Map<Cluster.Worker, Net.Socket>} */
  #offered = new Map();
  /** @type {Net.Socket[]} */
  #waiting = [];
  #listener;
  #key;

  /** @param {Cluster.Place} place @param {string} key */
  constructor(place, key) {
    const { Socket } = require('internal/net/socket');
    this.#key = key;
    this.#listener = openListener(place);
    this.#listener.onconnection = (error, handle) =>
      error || this.#distribute(new Socket({ handle, pauseOnCreate: true }));
  }

  /** @param {Net.Socket} [connection] */
  #distribute(connection) {
    if (connection) this.#waiting.push(connection);
    for (const worker of this.#free) {
      const next = this.#waiting.shift();
      if (!next) return;
      this.#free.delete(worker);
      this.#offered.set(worker, next);
      tell(worker.process, { act: 'newconn', key: this.#key }, next, ({ accepted }) => {
        if (this.#offered.get(worker) !== next) return;
        this.#offered.delete(worker);
        this.#free.add(worker);
        this.#distribute(accepted ? void next.destroy() : next);
      });
    }
  }

  /** @param {Cluster.Worker} worker @returns {{ handle?: object, sockname?: object }} */
  add(worker) {
    this.members.add(worker);
    this.#free.add(worker);
    // The worker has to hear that it is listening before it is given a connection.
    process.nextTick(() => this.#distribute());
    return { sockname: this.#listener.kind === 'TCP' ? this.#listener.getsockname() : undefined };
  }

  /**
   * A worker answers an offer before it says that it has closed, so one that is still open was not taken.
   * @param {Cluster.Worker} worker
   */
  remove(worker) {
    if (!this.members.delete(worker)) return;
    const untaken = this.#offered.get(worker);
    this.#offered.delete(worker);
    this.#free.delete(worker);
    this.#distribute(untaken);
    if (this.members.size > 0) return;
    for (const connection of this.#waiting.splice(0)) connection.destroy();
    this.#listener.close();
  }
}

module.exports = { RoundRobinService, SharedService };
