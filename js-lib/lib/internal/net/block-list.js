// net.BlockList. Every rule is a range of 128-bit numbers, in which IPv4 takes its IPv6-mapped place.
const { SocketAddress } = require('internal/net/socket-address');
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkArray, checkInt32, checkString } = internalBinding('validate');
const { ipToNumber, isIP } = internalBinding('net');

const RULE_TEXT = /^(Address|Range|Subnet): (IPv[46]) ([^-/]+)(?:[-/](.+))?$/;
const PRIVATE = '10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 ::1/128 169.254.0.0/16 fe80::/10 fc00::/7';

/** @typedef {{ low: bigint, high: bigint, text: string }} Rule */
/** @typedef {{ spans: Rule[], addresses: Map<bigint, Rule> }} Rules */

/** @type {(list: BlockList, rules: Rules) => void} */
let adopt;

/** @param {unknown} value @param {string} name @param {string} family */
function toAddress(value, name, family) {
  if (SocketAddress.isSocketAddress(value)) return value;
  return new SocketAddress({ address: checkString(value, name), family: checkString(family, 'family') });
}

/** @param {{ address: string, family: string }} address */
function describe({ address, family }) {
  return `${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;
}

/** @param {unknown} address @param {string} family @returns {Rule} */
function addressRule(address, family, name = 'address') {
  const only = toAddress(address, name, family);
  const number = ipToNumber(only.address);
  return { low: number, high: number, text: `Address: ${describe(only)}` };
}

/** @param {unknown} start @param {unknown} end @param {string} family @returns {Rule} */
function rangeRule(start, end, family) {
  const first = toAddress(start, 'start', family);
  const last = toAddress(end, 'end', family);
  const text = `Range: ${describe(first)}-${last.address}`;
  return { low: ipToNumber(first.address), high: ipToNumber(last.address), text };
}

/** @param {unknown} network @param {number} prefix @param {string} family @returns {Rule} */
function subnetRule(network, prefix, family) {
  const base = toAddress(network, 'network', family);
  const width = base.family === 'ipv4' ? 32 : 128;
  const hostBits = (1n << BigInt(width - checkInt32(prefix, 'prefix', 0, width))) - 1n;
  const high = ipToNumber(base.address) | hostBits;
  return { low: high - hostBits, high, text: `Subnet: ${describe(base)}/${prefix}` };
}

/** @param {unknown} cidr as in "10.0.0.0/8" */
function cidrRule(cidr) {
  const [, network, prefix] = /^(.*)\/(.*)$/s.exec(checkString(cidr, 'cidr')) ?? [];
  if (prefix === undefined) throw invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  if (!/^\d+$/.test(prefix)) throw invalidArgValue('cidr', cidr, 'prefix length must be a valid integer');
  return subnetRule(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4');
}

class BlockList {
  static PRIVATE_RANGES = Object.freeze(PRIVATE.split(' '));

  /** @type {Rules} */
  #rules = { spans: [], addresses: new Map() };

  static {
    adopt = (list, rules) => void (list.#rules = rules);
  }

  /** @param {unknown} value @returns {value is BlockList} */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #rules in value;
  }

  /** @param {Rule} rule */
  #removeSpan({ text }) {
    const index = this.#rules.spans.findLastIndex((rule) => rule.text === text);
    if (index >= 0) this.#rules.spans.splice(index, 1);
  }

  /** @param {unknown} address */
  addAddress(address, family = 'ipv4') {
    const rule = addressRule(address, family);
    this.#rules.addresses.set(rule.low, rule);
  }

  /** @param {unknown[]} addresses */
  addAddresses(addresses, family = 'ipv4') {
    const rules = checkArray(addresses, 'addresses').map((one, index) =>
      addressRule(one, family, `addresses[${index}]`),
    );
    for (const rule of rules) this.#rules.addresses.set(rule.low, rule);
  }

  /** @param {unknown} start @param {unknown} end */
  addRange(start, end, family = 'ipv4') {
    const rule = rangeRule(start, end, family);
    if (rule.low > rule.high) throw invalidArgValue('start', toAddress(start, 'start', family), 'must come before end');
    this.#rules.spans.push(rule);
  }

  /** @param {unknown} network @param {number} prefix */
  addSubnet(network, prefix, family = 'ipv4') {
    this.#rules.spans.push(subnetRule(network, prefix, family));
  }

  /** @param {string} cidr */
  addCIDR(cidr) {
    this.#rules.spans.push(cidrRule(cidr));
  }

  /** @param {string[]} cidrs */
  addCIDRs(cidrs) {
    this.#rules.spans = this.#rules.spans.concat(checkArray(cidrs, 'cidrs').map(cidrRule));
  }

  /** @param {unknown} address */
  removeAddress(address, family = 'ipv4') {
    this.#rules.addresses.delete(addressRule(address, family).low);
  }

  /** @param {unknown} start @param {unknown} end */
  removeRange(start, end, family = 'ipv4') {
    this.#removeSpan(rangeRule(start, end, family));
  }

  /** @param {unknown} network @param {number} prefix */
  removeSubnet(network, prefix, family = 'ipv4') {
    this.#removeSpan(subnetRule(network, prefix, family));
  }

  /** @param {string} cidr */
  removeCIDR(cidr) {
    this.#removeSpan(cidrRule(cidr));
  }

  clear() {
    this.#rules.spans = [];
    this.#rules.addresses.clear();
  }

  /** @param {unknown} address @returns {boolean} */
  check(address, family = 'ipv4') {
    if (SocketAddress.isSocketAddress(address)) return this.check(address.address, address.family);
    const text = checkString(address, 'address');
    if (`ipv${isIP(text)}` !== checkString(family, 'family').toLowerCase()) return false;
    const number = ipToNumber(text);
    return this.#rules.addresses.has(number) || this.#rules.spans.some(({ low, high }) => low <= number && number <= high);
  }

  /** Addresses, then subnets, then ranges; within each, the newest first. */
  get rules() {
    const texts = [...this.#rules.addresses.values(), ...this.#rules.spans].map(({ text }) => text).reverse();
    return ['Address', 'Subnet', 'Range'].flatMap((kind) => texts.filter((text) => text.startsWith(kind)));
  }

  get size() {
    return this.#rules.addresses.size + this.#rules.spans.length;
  }

  [Symbol.for('minode.clone')]() {
    return ['internal/net/block-list', [require('internal/worker/shared-state').tokenFor(this.#rules), this.#rules]];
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

  /** @param {number} depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return depth < 0 ? this : `BlockList ${require('util').inspect({ rules: this.rules }, options)}`;
  }
}

/** @param {[[number, number], Rules]} data */
function revive([token, rules]) {
  const list = new BlockList();
  adopt(list, require('internal/worker/shared-state').find(token, rules));
  return list;
}

module.exports = { BlockList, revive };
