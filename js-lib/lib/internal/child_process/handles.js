// Sockets and servers sent over a channel, and the count a server keeps of its sockets in other processes.
// The messages are Node's, so either end may be Node.
const net = require('net');
const { nodeError } = internalBinding('errors');
const binding = internalBinding('net');

/** @param {any} handle @returns {string} */
function typeOfHandle(handle) {
  if (handle instanceof net.Socket) return 'net.Socket';
  if (handle instanceof net.Server) return 'net.Server';
  if (binding.isListener(handle)) return 'net.Native';
  if (handle instanceof require('dgram').Socket) return 'dgram.Socket';
  throw nodeError('ERR_INVALID_HANDLE_TYPE');
}

/** A server's view of the sockets it has given to one process. */
class LentSockets {
  /** @type {Record<string, ((count: number) => void)[]>} */
  #awaited = { NODE_SOCKET_COUNT: [], NODE_SOCKET_ALL_CLOSED: [] };
  #channel;
  #key;

  /** @param {any} channel @param {any} target @param {any} server */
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

  /** @param {{ cmd: string, count?: number }} answer */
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

  /** @param {any} channel @param {any} target */
  constructor(channel, target) {
    this.#channel = channel;
    this.#target = target;
  }

  /**
   * @param {{ message: unknown, handle: any, options?: { keepOpen?: boolean } }} letter
   * @returns {{ message: object, fd: number, detach: () => () => void } | undefined} nothing for a closed handle
   */
  pack({ message: msg, handle, options }) {
    const type = typeOfHandle(handle);
    const native = type === 'net.Native' ? handle : type === 'dgram.Socket' ? handle._native : handle._handle;
    if (!(native?.fd >= 0)) return undefined;
    const server = type === 'net.Socket' ? handle.server : undefined;
    const message = { cmd: 'NODE_HANDLE', type, msg, key: server?._connectionKey, dgramType: handle.type };
    const detach = () => {
      if (server && !this.#lent.has(message.key))
        this.#lent.set(message.key, new LentSockets(this.#channel, this.#target, server));
      if (type !== 'net.Socket' || options?.keepOpen) return () => {};
      native.readStop();
      handle.setTimeout(0);
      handle._handle = null;
      handle._server = null;
      server?._forgetConnection();
      return () => native.close();
    };
    return { message, fd: native.fd, detach };
  }

  /** @param {any} message @param {number} fd @param {(handle: unknown) => void} deliver */
  unpack({ type, key, dgramType }, fd, deliver) {
    if (type === 'net.Socket') return deliver(this.#borrow(new net.Socket({ handle: binding.openStream(fd) }), key));
    if (type === 'net.Native') return deliver(binding.listenFd(fd, 511));
    const handle =
      type === 'net.Server' ? new net.Server().listen({ fd }) : require('dgram').createSocket(dgramType ?? 'udp4');
    handle.once('listening', () => deliver(handle));
    if (type !== 'net.Server') handle.bind({ fd });
  }

  /** @param {{ cmd: string, key: string, count?: number }} message */
  onAccounting(message) {
    const { cmd, key } = message;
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

  /** @param {any} socket @param {string | undefined} key */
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

module.exports = { HandlePassing, typeOfHandle };
