// A worker's half of `cluster`. Its servers and datagram sockets ask the primary for theirs.
const { Worker, createCluster, listenTo, tell } = require('internal/cluster/common');

const { errnoError } = internalBinding('errors');

/** @type {Cluster.Peer} */
const primary = process;
const worker = new Worker({ id: Number(process.env.NODE_UNIQUE_ID), process: primary, state: 'online' });
const cluster = Object.assign(createCluster(true), { worker });

/**
 * What the primary has been asked for, by key: who asked, and the stand-in if it takes turns.
 * @type {Map<string, { owner: Cluster.Owner, turn?: Turn }>}
 */
const borrowed = new Map();

/** What a server holds in place of a listener, when the primary accepts its connections. */
class Turn {
  fd = -1;
  /** @type {Net.Acceptor['onconnection']} */
  onconnection;
  #keeper = setInterval(() => {}, 2 ** 31 - 1);
  #sockname;

  /** @param {Net.Address} [sockname] */
  constructor(sockname) {
    this.kind = sockname ? 'TCP' : 'PIPE';
    this.#sockname = sockname;
  }

  getsockname() {
    return { ...this.#sockname };
  }
  attach() {}
  ref() {
    this.#keeper.ref();
  }
  unref() {
    this.#keeper.unref();
  }
  hasRef() {
    return this.#keeper.hasRef();
  }
  close() {
    clearInterval(this.#keeper);
  }
}

/**
 * Asks the primary for a socket. The workers' first requests for a place share one, and so do their second.
 * @template {{ close(): unknown }} Handle @param {Cluster.Owner} owner @param {Cluster.Place} place
 * @param {(error: Error | null, handle: Handle) => void} callback
 * @param {(sent: unknown) => Handle} [unwrap] takes the native handle out of what the primary sent
 */
function borrow(owner, place, callback, unwrap = (sent) => /** @type {Handle} */ (sent)) {
  const { address, port, addressType, fd } = place;
  const keyFor = (/** @type {number} */ index) => `${address}:${port}:${addressType}:${fd}:${index}`;
  let index = 0;
  while (borrowed.has(keyFor(index))) index++;
  const key = keyFor(index);
  /** @type {{ owner: Cluster.Owner, turn?: Turn }} */
  const loan = { owner };
  borrowed.set(key, loan);

  tell(primary, { act: 'queryServer', key, place: withAbsolutePath(place) }, undefined, ({ errno, sockname }, sent) => {
    if (errno) {
      borrowed.delete(key);
      const failure = require('internal/net/errors').addressError(
        errnoError(errno, 'bind'),
        `${address}`,
        Math.max(port, 0),
      );
      return Reflect.apply(callback, undefined, [Object.assign(failure, { address })]);
    }
    const handle = sent ? unwrap(sent) : (loan.turn = new Turn(sockname));
    const { close } = handle;
    const announce = () => {
      const own = owner.address();
      worker.state = 'listening';
      tell(primary, {
        act: 'listening',
        info: { addressType, address, port: Reflect.get(Object(own), 'port') ?? port, fd },
      });
    };
    handle.close = () => {
      if (borrowed.get(key) === loan && borrowed.delete(key)) tell(primary, { act: 'close', key });
      owner.off('listening', announce);
      close.call(handle);
    };
    owner.prependOnceListener('listening', announce);
    Reflect.apply(callback, undefined, [null, handle]);
  });
}

/** The primary may be in another folder. @param {Cluster.Place} place */
function withAbsolutePath(place) {
  const isRelative = place.port < 0 && place.address && place.address[0] !== '\0';
  return isRelative ? { ...place, address: require('path').resolve(`${place.address}`) } : place;
}

/** Takes a connection from the primary, unless its server is closed or full. @type {Cluster.Reply} */
function onConnection({ key = '', seq: ack }, sent) {
  const { owner, turn } = borrowed.get(key) ?? {};
  const carrier = /** @type {Net.Socket | undefined} */ (sent);
  const handle = carrier?._handle;
  const isFull = (owner?._connections ?? 0) >= (owner?.maxConnections ?? Infinity) && !owner?.dropMaxConnection;
  const accepted = Boolean(turn && handle) && !isFull;
  tell(primary, { ack, accepted });
  if (!accepted || !carrier || !handle) return void carrier?.destroy();
  handle.readStop();
  carrier._handle = null;
  turn?.onconnection?.(null, handle);
}

/** Closes the servers, waits for their connections to end, and leaves. @param {boolean} isOrdered by the primary */
function retire(isOrdered) {
  worker.exitedAfterDisconnect = true;
  const leave = () => primary.connected && primary.disconnect?.();
  let open = 1;
  const onClosed = () =>
    --open === 0 && (isOrdered ? leave() : tell(primary, { act: 'exitedAfterDisconnect' }, undefined, leave));
  for (const { owner } of [...borrowed.values()]) {
    open++;
    owner.close(onClosed);
  }
  onClosed();
}

Worker.prototype.disconnect = function () {
  if (this.state === 'disconnecting' || this.state === 'destroying') return this;
  this.state = 'disconnecting';
  retire(false);
  return this;
};

Worker.prototype.destroy = function () {
  if (this.state === 'destroying') return;
  this.exitedAfterDisconnect = true;
  if (!this.isConnected()) process.exit(0);
  this.state = 'destroying';
  tell(primary, { act: 'exitedAfterDisconnect' }, undefined, () => primary.disconnect?.());
  process.once('disconnect', () => process.exit(0));
};

delete process.env.NODE_UNIQUE_ID;
process.once('disconnect', () => {
  worker.emit('disconnect');
  // The primary has gone, or the program has cut the channel itself.
  if (!worker.exitedAfterDisconnect) process.exit(0);
});
listenTo(primary, { newconn: onConnection, disconnect: () => retire(true) });
tell(primary, { act: 'online' });

module.exports = { borrow, cluster };
