// What the callback and promise resolvers share: servers, options, and queries sent from the loop.
const { toPort } = require('internal/net/arguments');
const { timed } = require('internal/net/probes');
const { recordTypes, resolverMethods } = require('internal/dns/names');
const { errnoError, invalidArgValue, nodeError } = internalBinding('errors');
const { checkArray, checkInt32, checkString, checkUint32 } = internalBinding('validate');
const { isIP, EINVAL } = internalBinding('net');
const binding = internalBinding('dns');

const DNS_PORT = 53;

/** @param {string} text "address", "address:port" or "[address]:port" @returns {Dns.Server} */
function toServer(text) {
  if (isIP(text)) return [text, DNS_PORT];
  const bracketed = text.startsWith('[');
  const end = bracketed ? text.indexOf(']') : text.indexOf(':');
  const address = text.slice(bracketed ? 1 : 0, Math.max(end, 0));
  const rest = text.slice(bracketed ? end + 1 : end);
  if (!isIP(address) || !/^(:\d+)?$/.test(rest)) throw nodeError('ERR_INVALID_IP_ADDRESS', text);
  return [address, rest === '' ? DNS_PORT : toPort(Number(rest.slice(1))) || DNS_PORT];
}

/** @param {Dns.Server} server @returns {string} */
function serverText([address, port]) {
  if (port === DNS_PORT) return address;
  return isIP(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;
}

/** @param {{ timeout?: number, tries?: number, maxTimeout?: number }} [options] */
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
    this._handle.setServers(parsed, servers);
  }

  /** @param {string} first @param {string} [second] of the other family */
  setLocalAddress(first, second) {
    checkString(first, 'ipv4');
    if (second !== undefined) checkString(second, 'ipv6');
    const addresses = second === undefined ? [first] : [first, second];
    if (!addresses.every((address) => isIP(address))) throw nodeError('ERR_INVALID_ARG_VALUE', 'Invalid IP address.');
    if (isIP(first) === isIP(second))
      throw nodeError('ERR_INVALID_ARG_VALUE', `Cannot specify two IPv${isIP(first)} addresses.`);
    this._handle.setLocalAddresses(addresses);
  }
}

/** @param {unknown} name @param {string} type @param {unknown} [options] @returns {Dns.Question} */
function toQuestion(name, type, options) {
  return { name: checkString(name, 'name'), type, ttl: Boolean(/** @type {{ ttl?: unknown }} */ (options)?.ttl) };
}

/** @param {unknown} rrtype */
function toRecordType(rrtype) {
  const type = checkString(rrtype, 'rrtype');
  if (Object.values(recordTypes).includes(type)) return type;
  throw invalidArgValue('rrtype', type);
}

/** @param {string} type @param {Dns.Entry[]} records @param {boolean} [ttl] @returns {unknown} */
function shape(type, records, ttl) {
  if (type === 'ANY') return records;
  if (type === 'A' || type === 'AAAA')
    return records.map((record) => (ttl ? { address: record.address, ttl: record.ttl } : record.address));
  if (type === 'TXT') return records.map((record) => record.entries);
  if (['CNAME', 'NS', 'PTR', 'REVERSE'].includes(type)) return records.map((record) => record.value);
  return type === 'SOA' ? records[0] : records;
}

/** @param {ResolverBase} resolver @param {Dns.Question} question @param {Function} callback */
function ask(resolver, { name, type, ttl }, callback) {
  const syscall = type === 'REVERSE' ? 'getHostByAddr' : `query${type[0]}${type.slice(1).toLowerCase()}`;
  if (type === 'REVERSE' && !isIP(name)) throw Object.assign(errnoError(EINVAL, syscall, name), { hostname: name });
  /** @type {(...args: [failure: Error | null, result?: unknown]) => void} */
  const deliver = (...args) => callback(...args);
  const done = timed('dns', syscall, deliver, (...args) => ({ host: name, ttl, result: args[1] }));
  resolver._handle.query(name, type, (cause, records) => {
    if (!cause) return done(null, shape(type, records, ttl));
    if (cause.code === 'ERR_SEALED') return done(cause);
    const failure = new Error(`${syscall} ${cause.code}${name && ` ${name}`}`);
    done(Object.assign(failure, { errno: undefined, code: cause.code, syscall }, name ? { hostname: name } : null));
  });
}

// The module-level functions of both flavours use this one, which `setServers` replaces.
let defaultResolver = new ResolverBase();

/**
 * Gives a resolver class its query methods.
 * @param {Function} Resolver @param {(type: string) => Function} createMethod
 * @returns {Record<string, Function>} the class, and its methods bound to the default resolver
 */
function completeResolver(Resolver, createMethod) {
  /** @type {Record<string, Function>} */
  const methods = Resolver.prototype;
  for (const [name, type] of Object.entries({ ...recordTypes, reverse: 'REVERSE' })) {
    methods[name] = Object.defineProperty(createMethod(type), 'name', { value: name });
  }
  /** @type {Record<string, Function>} */
  const exported = { Resolver };
  for (const name of resolverMethods) {
    exported[name] = (/** @type {unknown[]} */ ...args) => methods[name].apply(defaultResolver, args);
  }
  exported.setServers = (/** @type {string[]} */ servers) => {
    const replacement = new ResolverBase();
    replacement.setServers(servers);
    defaultResolver = replacement;
  };
  return exported;
}

module.exports = { ResolverBase, ask, completeResolver, toQuestion, toRecordType };
