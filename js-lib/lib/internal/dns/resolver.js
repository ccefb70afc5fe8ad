// What the callback and promise resolvers share: servers, options, and queries sent from the loop.
const { toPort } = require('internal/net/arguments');
const { timed } = require('internal/net/probes');
const { recordTypes, resolverMethods } = require('internal/dns/names');
const { errnoError, error, invalidArgValue, typeError } = internalBinding('errors');
const { checkArray, checkInt32, checkString, checkUint32 } = internalBinding('validate');
const { isIP, EINVAL } = internalBinding('net');
const binding = internalBinding('dns');

const DNS_PORT = 53;

/** @typedef {{ name: string, type: string, ttl?: boolean }} Question the type is REVERSE for an address */

/** @param {string} text "address", "address:port" or "[address]:port" @returns {[string, number]} */
function toServer(text) {
  if (isIP(text)) return [text, DNS_PORT];
  const bracketed = text.startsWith('[');
  const end = bracketed ? text.indexOf(']') : text.indexOf(':');
  const address = text.slice(bracketed ? 1 : 0, Math.max(end, 0));
  const rest = text.slice(bracketed ? end + 1 : end);
  if (!isIP(address) || !/^(:\d+)?$/.test(rest))
    throw typeError('ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${text}`);
  return [address, rest === '' ? DNS_PORT : toPort(Number(rest.slice(1))) || DNS_PORT];
}

/** @param {[string, number]} server @returns {string} */
function serverText([address, port]) {
  if (port === DNS_PORT) return address;
  return isIP(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;
}

/** @param {any} options @returns {any} a native resolver */
function createChannel(options) {
  const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
  checkInt32(timeout, 'options.timeout', -1);
  checkInt32(tries, 'options.tries', 1);
  checkUint32(maxTimeout, 'options.maxTimeout');
  return binding.createResolver(timeout, tries, maxTimeout);
}

class ResolverBase {
  /** @param {object} [options] */
  constructor(options) {
    this._handle = createChannel(options);
  }

  cancel() {
    this._handle.cancel();
  }

  /** @returns {string[]} */
  getServers() {
    return (this._handle.getServers() ?? []).map(serverText);
  }

  /** @param {string[]} servers */
  setServers(servers) {
    checkArray(servers, 'servers');
    const parsed = servers.flatMap((text, index) => {
      checkString(text, `servers[${index}]`);
      return [toServer(text)];
    });
    if (this._handle.setServers(parsed)) return;
    const shown = internalBinding('inspect').inspect(servers);
    throw error('ERR_DNS_SET_SERVERS_FAILED', `c-ares failed to set servers: "There are pending queries." [${shown}]`);
  }

  /** @param {string} first @param {string} [second] of the other family */
  setLocalAddress(first, second) {
    checkString(first, 'ipv4');
    if (second !== undefined) checkString(second, 'ipv6');
    const addresses = second === undefined ? [first] : [first, second];
    if (!addresses.every((address) => isIP(address))) throw typeError('ERR_INVALID_ARG_VALUE', 'Invalid IP address.');
    if (isIP(first) === isIP(second))
      throw typeError('ERR_INVALID_ARG_VALUE', `Cannot specify two IPv${isIP(first)} addresses.`);
    this._handle.setLocalAddresses(addresses);
  }
}

/**
 * @param {any} name
 * @param {string} type
 * @param {any} [options]
 * @returns {Question}
 */
function toQuestion(name, type, options) {
  checkString(name, 'name');
  return { name, type, ttl: Boolean(options?.ttl) };
}

/** @param {any} rrtype @returns {string} */
function toRecordType(rrtype) {
  checkString(rrtype, 'rrtype');
  if (!Object.values(recordTypes).includes(rrtype)) throw invalidArgValue('rrtype', rrtype);
  return rrtype;
}

/**
 * @param {string} type
 * @param {any[]} records as `resolveAny` gives them
 * @param {boolean} [ttl]
 * @returns {unknown}
 */
function shape(type, records, ttl) {
  if (type === 'ANY') return records;
  if (type === 'A' || type === 'AAAA')
    return records.map((record) => (ttl ? { address: record.address, ttl: record.ttl } : record.address));
  if (type === 'TXT') return records.map((record) => record.entries);
  if (['CNAME', 'NS', 'PTR', 'REVERSE'].includes(type)) return records.map((record) => record.value);
  return type === 'SOA' ? records[0] : records;
}

/**
 * @param {any} resolver
 * @param {Question} question
 * @param {(failure: Error | null, result?: unknown) => void} callback
 */
function ask(resolver, { name, type, ttl }, callback) {
  const syscall = type === 'REVERSE' ? 'getHostByAddr' : `query${type[0]}${type.slice(1).toLowerCase()}`;
  if (type === 'REVERSE' && !isIP(name)) throw Object.assign(errnoError(EINVAL, syscall, name), { hostname: name });
  const done = timed('dns', syscall, callback, (result) => ({ host: name, ttl, result }));
  resolver._handle.query(name, type, (/** @type {any} */ outcome) => {
    if (Array.isArray(outcome)) return done(null, shape(type, outcome, ttl));
    if (outcome instanceof Error) return done(outcome);
    const failure = new Error(`${syscall} ${outcome}${name && ` ${name}`}`);
    done(Object.assign(failure, { errno: undefined, code: outcome, syscall }, name ? { hostname: name } : null));
  });
}

// The module-level functions of both flavours use this one, which `setServers` replaces.
let defaultResolver = new ResolverBase();

/**
 * Gives a resolver class its query methods.
 * @param {Function} Resolver
 * @param {(type: string) => Function} createMethod
 * @returns {Record<string, Function>} the class, and its methods bound to the default resolver
 */
function completeResolver(Resolver, createMethod) {
  for (const [name, type] of Object.entries({ ...recordTypes, reverse: 'REVERSE' })) {
    Resolver.prototype[name] = Object.defineProperty(createMethod(type), 'name', { value: name });
  }
  /** @type {Record<string, Function>} */
  const exported = { Resolver };
  for (const name of resolverMethods) {
    exported[name] = (/** @type {any[]} */ ...args) => Resolver.prototype[name].apply(defaultResolver, args);
  }
  exported.setServers = (/** @type {string[]} */ servers) => {
    const replacement = new ResolverBase();
    replacement.setServers(servers);
    defaultResolver = replacement;
  };
  return exported;
}

module.exports = { ResolverBase, ask, completeResolver, toQuestion, toRecordType };
