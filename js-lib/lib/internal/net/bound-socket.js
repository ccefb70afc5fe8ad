// net.BoundSocket: a TCP socket that has its address already, and is yet to become a server or a connection.
const { toPort } = require('internal/net/arguments');
const { addressError } = require('internal/net/errors');
const { invalidArgValue, nodeError, notBuilt } = internalBinding('errors');
const { checkBoolean, checkObject, checkString } = internalBinding('validate');
const { createBound, isIP } = internalBinding('net');

/** Gives up the handle to a server or a socket. */
const kAdopt = Symbol('adopt');

class BoundSocket {
  /** @type {Net.Stream | null} */
  #handle;

  /** @param {Net.ListenOptions} [options] */
  constructor(options = {}) {
    const { ipv6Only = false, reusePort = false, path } = checkObject(options, 'options');
    if (path !== undefined) throw notBuilt('The path option of net.BoundSocket');
    const port = toPort(options.port ?? 0, 'options.port');
    const host = checkString(options.host ?? (ipv6Only ? '::' : '0.0.0.0'), 'options.host');
    if (!isIP(host)) {
      const reason = 'must be a numeric IP address; net.BoundSocket does not perform DNS resolution';
      throw invalidArgValue('options.host', host, reason);
    }
    checkBoolean(ipv6Only, 'options.ipv6Only');
    checkBoolean(reusePort, 'options.reusePort');
    try {
      this.#handle = createBound(host, port, ipv6Only, reusePort);
    } catch (cause) {
      throw addressError(cause, host, port);
    }
  }

  #held() {
    if (this.#handle) return this.#handle;
    throw nodeError('ERR_SOCKET_HANDLE_ADOPTED');
  }

  [kAdopt]() {
    const handle = this.#held();
    this.#handle = null;
    return handle;
  }

  get isPipe() {
    return false;
  }

  address() {
    return this.#held().getsockname();
  }

  fd() {
    return this.#held().fd;
  }

  close() {
    this[kAdopt]().close();
  }

  [Symbol.dispose]() {
    if (this.#handle) this.close();
  }
}

/** The handle of `value`, if that is a BoundSocket. @param {unknown} value */
function adoptBound(value) {
  return value instanceof BoundSocket ? value[kAdopt]() : undefined;
}

module.exports = { BoundSocket, adoptBound };
