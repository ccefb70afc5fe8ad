// Sockets and servers sent over a channel, and the count a server keeps of its sockets in other processes.
// The messages are Node's, so either end may be Node.
const net = require('net');
const { nodeError } = internalBinding('errors');
const binding = internalBinding('net');

/** Node's name for the kind of a handle, with its descriptor's holder. @param {unknown} handle */
function describeHandle(handle) {
  if (handle instanceof net.Socket) return { type: 'net.Socket', native: handle._handle, socket: handle };
  if (handle instanceof net.Server) return { type: 'net.Server', native: handle._handle };
  if (binding.isListener(handle)) return { type: 'net.Native', native: handle };
  if (handle instanceof require('dgram').Socket)
    return { type: 'dgram.Socket', native: handle._native, dgramType: handle.type };
  throw nodeError('ERR_INVALID_HANDLE_TYPE');
}

/** Takes a socket's descriptor from it. Returns a function that closes that. @param {Net.Socket} socket */
function giveAway(socket) {
  const native = socket._handle;
  native?.readStop();
  socket.setTimeout(0);
  socket._handle = null;
  socket._server = null;
  socket.server?._forgetConnection();
  return () => native?.close();
}

/** A server's view of the sockets it has given to one process. */
class LentSockets {
  /** @type {Record<string, ((count: number) => void)[]>} */
  #awaited = { NODE_SOCKET_COUNT: [], NODE_SOCKET_ALL_CLOSED: [] };
  #channel;
  #key;

  /** @param {Child.Channel} channel @param {Child.Peer} target @param {Net.Server} server */
  constructor(channel, target, server) {
    this.#channel = channel;
    this.#key = server._connectionKey;
    server._workers.push(this);
    target.once('disconnect', () => {
      server._workers.splice(server._workers.indexOf(this), 1);
      for (const cmd of Object.keys(this.#awaited)) this.onAnswer({ cmd });
    });
  }

  /** @param {(count: number) => void} callback */
  count(callback) {
    this.#awaited.NODE_SOCKET_COUNT.push(callback);
    this.#channel.post({ message: { cmd: 'NODE_SOCKET_GET_COUNT', key: this.#key }, callback() {} });
  }

  /** @param {() => void} callback */
  whenEmpty(callback) {
    this.#awaited.NODE_SOCKET_ALL_CLOSED.push(callback);
    this.#channel.post({ message: { cmd: 'NODE_SOCKET_NOTIFY_CLOSE', key: this.#key }, callback() {} });
  }

  /** @param {Child.Notice} answer */
  onAnswer({ cmd, count = 0 }) {
    for (const callback of this.#awaited[cmd]?.splice(0) ?? []) callback(count);
  }
}

class HandlePassing {
  /** By server key. @type {Map<string, LentSockets>} */
  #lent = new Map();
  /** By server key. @type {Map<string, { open: number, closing: boolean }>} */
  #borrowed = new Map();
  #channel;
  #target;

  /** @param {Child.Channel} channel @param {Child.Peer} target */
  constructor(channel, target) {
    this.#channel = channel;
    this.#target = target;
  }

  /** Gives nothing for a closed handle. @param {Child.Letter} letter */
  pack({ message: msg, handle, options }) {
    const { type, native, socket, dgramType } = describeHandle(handle);
    if (!native || native.fd < 0) return undefined;
    const key = socket?.server?._connectionKey;
    const detach = () => {
      if (key && socket.server && !this.#lent.has(key))
        this.#lent.set(key, new LentSockets(this.#channel, this.#target, socket.server));
      return socket && !options?.keepOpen ? giveAway(socket) : () => {};
    };
    return { message: { cmd: 'NODE_HANDLE', type, msg, key, dgramType }, fd: native.fd, detach };
  }

  /** @param {Child.Notice} message @param {number} fd @param {(handle: unknown) => void} deliver */
  unpack({ type, key, dgramType }, fd, deliver) {
    if (type === 'net.Socket') return deliver(this.#borrow(new net.Socket({ handle: binding.openStream(fd) }), key));
    if (type === 'net.Native') return deliver(binding.listenFd(fd, 511));
    const handle = type === 'net.Server' ? new net.Server() : require('dgram').createSocket(dgramType ?? 'udp4');
    handle.once('listening', () => deliver(handle));
    if ('listen' in handle) handle.listen({ fd, exclusive: true });
    else handle.bind({ fd, exclusive: true });
  }

  /** @param {Child.Notice} message */
  onAccounting(message) {
    const { cmd, key = '' } = message;
    if (cmd === 'NODE_SOCKET_GET_COUNT') {
      this.#channel.notify({ cmd: 'NODE_SOCKET_COUNT', key, count: this.#tally(key).open });
    } else if (cmd === 'NODE_SOCKET_NOTIFY_CLOSE') {
      this.#tally(key).closing = true;
      this.#reportIfEmpty(key);
    } else {
      this.#lent.get(key)?.onAnswer(message);
    }
  }

  /** @param {string} key */
  #tally(key) {
    const tally = this.#borrowed.get(key) ?? { open: 0, closing: false };
    this.#borrowed.set(key, tally);
    return tally;
  }

  /** @param {Net.Socket} socket @param {string | undefined} key */
  #borrow(socket, key) {
    if (key === undefined) return socket;
    this.#tally(key).open++;
    return socket.once('close', () => {
      this.#tally(key).open--;
      this.#reportIfEmpty(key);
    });
  }

  /** @param {string} key */
  #reportIfEmpty(key) {
    const { open, closing } = this.#tally(key);
    if (open > 0 || !closing) return;
    this.#borrowed.delete(key);
    this.#channel.notify({ cmd: 'NODE_SOCKET_ALL_CLOSED', key });
  }
}

module.exports = { HandlePassing, describeHandle };
