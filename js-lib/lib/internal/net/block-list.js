// net.BlockList. Every rule is a range of 128-bit numbers, in which IPv4 takes its IPv6-mapped place.
const { SocketAddress } = require('internal/net/socket-address');
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkInt32, checkString } = internalBinding('validate');
const { ipToNumber, isIP } = internalBinding('net');

const RULE_TEXT = /^(Address|Range|Subnet): (IPv[46]) ([^-/]+)(?:[-/](.+))?$/;

/**
 * @param {any} value
 * @param {string} name
 * @param {string} family
 * @returns {any} a SocketAddress
 */
function toAddress(value, name, family) {
  if (SocketAddress.isSocketAddress(value)) return value;
  checkString(value, name);
  checkString(family, 'family');
  return new SocketAddress({ address: value, family });
}

/** @param {{ address: string, family: string }} address @returns {string} */
function describe({ address, family }) {
  return `${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;
}

class BlockList {
  /** @type {{ low: bigint, high: bigint, text: string }[]} */
  #rules = [];

  /** @param {any} value @returns {boolean} */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #rules in value;
  }

  /** @param {unknown} address @param {string} [family] */
  addAddress(address, family = 'ipv4') {
    const only = toAddress(address, 'address', family);
    const number = ipToNumber(only.address);
    this.#rules.push({ low: number, high: number, text: `Address: ${describe(only)}` });
  }

  /** @param {unknown} start @param {unknown} end @param {string} [family] */
  addRange(start, end, family = 'ipv4') {
    const first = toAddress(start, 'start', family);
    const last = toAddress(end, 'end', family);
    const low = ipToNumber(first.address);
    const high = ipToNumber(last.address);
    if (low > high) throw invalidArgValue('start', first, 'must come before end');
    this.#rules.push({ low, high, text: `Range: ${describe(first)}-${last.address}` });
  }

  /** @param {unknown} network @param {number} prefix @param {string} [family] */
  addSubnet(network, prefix, family = 'ipv4') {
    const base = toAddress(network, 'network', family);
    const width = base.family === 'ipv4' ? 32 : 128;
    checkInt32(prefix, 'prefix', 0, width);
    const hostBits = (1n << BigInt(width - prefix)) - 1n;
    const high = ipToNumber(base.address) | hostBits;
    this.#rules.push({ low: high - hostBits, high, text: `Subnet: ${describe(base)}/${prefix}` });
  }

  /** @param {any} address @param {string} [family] @returns {boolean} */
  check(address, family = 'ipv4') {
    if (SocketAddress.isSocketAddress(address)) return this.check(address.address, address.family);
    checkString(address, 'address');
    checkString(family, 'family');
    if (`ipv${isIP(address)}` !== family.toLowerCase()) return false;
    const number = ipToNumber(address);
    return this.#rules.some(({ low, high }) => low <= number && number <= high);
  }

  /** Addresses, then subnets, then ranges; within each, the newest first. */
  get rules() {
    const texts = this.#rules.map(({ text }) => text).reverse();
    return ['Address', 'Subnet', 'Range'].flatMap((kind) => texts.filter((text) => text.startsWith(kind)));
  }

  toJSON() {
    return this.rules;
  }

  /** @param {string | string[]} data */
  fromJSON(data) {
    const texts = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string')) {
      throw invalidArgType('data', ['string', 'string[]'], texts);
    }
    for (const text of texts) {
      const [, kind, family, first, second] = RULE_TEXT.exec(text) ?? [];
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range') this.addRange(first, second, family);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), family);
    }
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

module.exports = { BlockList };
