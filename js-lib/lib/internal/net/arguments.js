// Argument handling shared by sockets, servers, datagrams and name lookups.
const { invalidArgType, nodeError, outOfRange, received } = internalBinding('errors');
const { checkNumber } = internalBinding('validate');

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** A string names a Unix socket unless it reads as a port number. @param {unknown} value @returns {value is string} */
function isPath(value) {
  return typeof value === 'string' && !(Number(value) >= 0);
}

/**
 * Reduces `(options)`, `(path)` and `(port, host)`, each with an optional last callback, to one form.
 * @param {unknown[]} args @returns {[Net.ConnectOptions, Function | null]}
 */
function normalizeConnectArgs(args) {
  if (args.length === 0) return [{}, null];
  const first = args[0];
  // Packages pass on what `net._normalizeArgs` gave them.
  if (Array.isArray(first) && typeof first[0] === 'object') return normalizeConnectArgs(first);
  const last = args[args.length - 1];
  const callback = typeof last === 'function' ? last : null;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  const port = /** @type {number} */ (first);
  return [typeof args[1] === 'string' ? { port, host: args[1] } : { port }, callback];
}

/** @param {unknown} value @param {string} [name] @param {0 | 1} [lowest] @returns {number} */
function toPort(value, name = 'Port', lowest = 0) {
  const numeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  const port = numeric ? Number(value) : NaN;
  if (Number.isInteger(port) && port >= lowest && port <= 0xffff) return port;
  const range = `${lowest === 0 ? '>=' : '>'} 0 and < 65536`;
  throw nodeError('ERR_SOCKET_BAD_PORT', name, range, `Received ${received(value)}`);
}

/** @param {number} msecs @param {string} name @returns {number} */
function timerDuration(msecs, name) {
  if (typeof msecs === 'number' && msecs >= 0 && msecs <= LONGEST_TIMEOUT) return msecs;
  checkNumber(msecs, name);
  if (!(msecs >= 0 && msecs < Infinity)) throw outOfRange(name, 'a non-negative finite number', msecs);
  const text =
    `${msecs} does not fit into a 32-bit signed integer.\n` + `Timer duration was truncated to ${LONGEST_TIMEOUT}.`;
  process.emitWarning(text, 'TimeoutOverflowWarning');
  return LONGEST_TIMEOUT;
}

/** @param {unknown} list @param {string} name @returns {Net.BlockList | undefined} */
function toBlockList(list, name) {
  if (!list) return undefined;
  if (require('internal/net/block-list').BlockList.isBlockList(list)) return list;
  throw invalidArgType(name, 'net.BlockList', list);
}

/**
 * @param {Net.BlockList | undefined} list @param {string} address
 * @returns {Error | undefined} the error to report when the list holds the address
 */
function blockedError(list, address) {
  if (!list?.check(address, address.includes(':') ? 'ipv6' : 'ipv4')) return undefined;
  return nodeError('ERR_IP_BLOCKED', address);
}

/** The handle of `value`, if that is a `net.BoundSocket`, which then has it no longer. @param {unknown} value */
function adoptBound(value) {
  return require.loaded('internal/net/bound-socket')
    ? require('internal/net/bound-socket').adoptBound(value)
    : undefined;
}

/**
 * One end of a handle. A method that a program has put in the place of ours fills in its argument, as Node's do.
 * @param {Net.Endpoint} handle @param {'getsockname' | 'getpeername'} call @returns {Net.Address}
 */
function nameOf(handle, call) {
  const filled = {};
  const outcome = Reflect.apply(handle[call], handle, [filled]);
  if (typeof outcome === 'object') return outcome;
  if (outcome < 0) throw internalBinding('errors').errnoError(outcome, 'address');
  return /** @type {Net.Address} */ (filled);
}

module.exports = { adoptBound, blockedError, isPath, nameOf, normalizeConnectArgs, timerDuration, toBlockList, toPort };
