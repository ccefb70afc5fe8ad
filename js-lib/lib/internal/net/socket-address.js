// net.SocketAddress: an immutable address and port.
const { toPort } = require('internal/net/arguments');
const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkObject, checkString, checkUint32 } = internalBinding('validate');
const { canonicalIP, isIP } = internalBinding('net');

class SocketAddress {
  #fields;

  /** @param {{ address?: string, port?: number, family?: string, flowlabel?: number }} [options] */
  constructor(options = {}) {
    checkObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue('options.family', given);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    checkString(address, 'options.address');
    const checkedPort = toPort(port, 'options.port');
    checkUint32(flowlabel, 'options.flowlabel');
    if (`ipv${isIP(address)}` !== family) throw nodeError('ERR_INVALID_ADDRESS');
    this.#fields = {
      address: canonicalIP(address),
      port: checkedPort,
      family,
      flowlabel: family === 'ipv6' ? flowlabel : 0,
    };
  }

  /** @param {unknown} value @returns {value is SocketAddress} */
  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #fields in value;
  }

  /** @param {string} input such as "127.0.0.1:80" or "[::1]:80" @returns {SocketAddress | undefined} */
  static parse(input) {
    checkString(input, 'input');
    const url = require('url').URL.parse(`http://${input}`);
    if (!url) return undefined;
    const address = url.hostname.replace(/^\[|\]$/g, '');
    const version = isIP(address);
    return version ? new SocketAddress({ address, port: Number(url.port), family: `ipv${version}` }) : undefined;
  }

  get address() {
    return this.#fields.address;
  }
  get port() {
    return this.#fields.port;
  }
  get family() {
    return this.#fields.family;
  }
  get flowlabel() {
    return this.#fields.flowlabel;
  }

  [Symbol.for('minode.clone')]() {
    return ['internal/net/socket-address', this.#fields];
  }

  toJSON() {
    return { ...this.#fields };
  }

  /** @param {number} depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return depth < 0 ? this : `SocketAddress ${require('util').inspect(this.#fields, options)}`;
  }
}

module.exports = { SocketAddress, revive: (/** @type {object} */ fields) => new SocketAddress(fields) };
