// Lookups through the system's resolver, which run on the thread pool.
const { timed } = require('internal/net/probes');
const { invalidArgType, invalidArgValue, missingArgs } = internalBinding('errors');
const { checkBoolean, checkFunction, checkNumber, checkOneOf, checkString } = internalBinding('validate');
const { isIP } = internalBinding('net');
const binding = internalBinding('dns');

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const FAMILIES = [0, 4, 6];
const KNOWN_HINTS = binding.ADDRCONFIG | binding.ALL | binding.V4MAPPED;

let defaultOrder = String(internalBinding('process').flag('--dns-result-order') || 'verbatim');
let warnedOfEmptyName = false;

const settings = {
  getDefaultResultOrder: () => defaultOrder,
  /** @param {string} order */
  setDefaultResultOrder(order) {
    checkOneOf(order, 'dnsOrder', ORDERS);
    defaultOrder = order;
  },
};

/** @param {string} hostname @param {Dns.LookupOptions | number} [options] @returns {Dns.Lookup} */
function toLookup(hostname, options) {
  if (hostname) checkString(hostname, 'hostname');
  if (hostname && hostname.includes('\0'))
    throw invalidArgValue('hostname', hostname, 'must be a string without null bytes');
  if (typeof options === 'number') checkOneOf(options, 'family', FAMILIES);
  else if (options !== undefined && typeof options !== 'object')
    throw invalidArgType('options', ['integer', 'object'], options);

  /** @type {Dns.LookupOptions} */
  const given = typeof options === 'number' ? { family: options } : (options ?? {});
  const hints = given.hints ?? 0;
  checkNumber(hints, 'options.hints');
  if (hints & ~KNOWN_HINTS) throw invalidArgValue('hints', hints >>> 0);
  const family = given.family === 'IPv4' ? 4 : given.family === 'IPv6' ? 6 : (given.family ?? 0);
  checkOneOf(family, 'options.family', FAMILIES);
  const all = given.all ?? false;
  checkBoolean(all, 'options.all');
  return { hostname, family: Number(family), hints: hints | 0, all, order: toOrder(given) };
}

/** @param {Dns.LookupOptions} options @returns {string} */
function toOrder({ order, verbatim }) {
  const hasVerbatim = verbatim !== undefined && verbatim !== null;
  if (hasVerbatim) checkBoolean(verbatim, 'options.verbatim');
  const chosen = order ?? (hasVerbatim ? ORDERS[verbatim ? 0 : 1] : defaultOrder);
  checkOneOf(chosen, 'options.order', ORDERS);
  return chosen;
}

/** @param {unknown} hostname */
function warnOfEmptyName(hostname) {
  if (warnedOfEmptyName) return;
  warnedOfEmptyName = true;
  const text =
    `The provided hostname "${hostname}" is not a valid hostname, ` +
    'and is supported in the dns module solely for compatibility.';
  process.emitWarning(text, 'DeprecationWarning', 'DEP0118');
}

/**
 * @param {Dns.Lookup} request @param {Function} callback @param {Function} soon delivers an answer that needs no lookup
 */
function startLookup({ hostname, family, hints, all, order }, callback, soon) {
  const literal = hostname ? isIP(hostname) : 0;
  if (!hostname) warnOfEmptyName(hostname);
  if (all && (literal || !hostname))
    return soon(callback, null, literal ? [{ address: hostname, family: literal }] : []);
  if (literal || !hostname) return soon(callback, null, hostname || null, literal || (family === 6 ? 6 : 4));

  /** @param {Error | null} failure @param {Net.Answer[]} found */
  const settle = (failure, found) => {
    if (failure) callback(failure);
    else if (all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  };
  /** @param {unknown} _ @param {Net.Answer[]} found */
  const describe = (_, found) => {
    const addresses = found.map(({ address }) => address);
    return { hostname, family, hints, verbatim: order === 'verbatim', order, addresses };
  };
  binding.lookup(hostname, family, hints, order, timed('dns', 'lookup', settle, describe));
}

/**
 * @param {string} hostname @param {Dns.LookupOptions | number | Function} [options] @param {Function} [callback]
 * @returns {object}
 */
function lookup(hostname, options, callback) {
  if (typeof options === 'function') return lookup(hostname, undefined, options);
  if (hostname) checkString(hostname, 'hostname');
  const done = checkFunction(callback, 'callback');
  startLookup(toLookup(hostname, options), done, process.nextTick);
  return {};
}

/** @param {unknown} address @param {unknown} port @returns {{ address: string, port: number }} */
function toService(address, port) {
  if (!isIP(address)) throw invalidArgValue('address', address);
  return { address: `${address}`, port: require('internal/net/arguments').toPort(port) };
}

/** @param {{ address: string, port: number }} request @param {Function} callback */
function startServiceLookup({ address, port }, callback) {
  /** @type {(failure: Error | null, names: string[]) => void} */
  const settle = (failure, names) => (failure ? callback(failure) : callback(null, ...names));
  const done = timed('dns', 'lookupService', settle, (_, [hostname, service]) => ({
    host: address,
    port,
    hostname,
    service,
  }));
  binding.lookupService(address, port, done);
}

/** @param {string} address @param {number} port @param {Function} callback */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw missingArgs('address', 'port', 'callback');
  startServiceLookup(toService(address, port), checkFunction(callback, 'callback'));
  return {};
}

const PROMISIFY_NAMES = Symbol.for('minode.promisify.args');
Object.defineProperty(lookup, PROMISIFY_NAMES, { value: ['address', 'family'] });
Object.defineProperty(lookupService, PROMISIFY_NAMES, { value: ['hostname', 'service'] });

module.exports = { lookup, lookupService, settings, startLookup, startServiceLookup, toLookup, toService };
