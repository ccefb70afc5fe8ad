// Argument handling shared by sockets, servers, datagrams and name lookups.
const { error, invalidArgType, outOfRange, rangeError, received } = internalBinding('errors');
const { checkNumber } = internalBinding('validate');

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/**
 * A string names a Unix socket unless it reads as a port number.
 * @param {unknown} value
 * @returns {boolean}
 */
function isPath(value) {
  return typeof value === 'string' && !(Number(value) >= 0);
}

/**
 * Reduces `(options)`, `(path)` and `(port, host)`, each with an optional last callback, to one form.
 * @param {any[]} args
 * @returns {[any, Function | null]}
 */
function normalizeConnectArgs(args) {
  if (args.length === 0) return [{}, null];
  const first = args[0];
  const last = args[args.length - 1];
  const callback = typeof last === 'function' ? last : null;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  return [typeof args[1] === 'string' ? { port: first, host: args[1] } : { port: first }, callback];
}

/**
 * @param {unknown} value
 * @param {string} [name]
 * @param {0 | 1} [lowest]
 * @returns {number}
 */
function toPort(value, name = 'Port', lowest = 0) {
  const numeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  const port = numeric ? Number(value) : NaN;
  if (Number.isInteger(port) && port >= lowest && port <= 0xffff) return port;
  const range = `${lowest === 0 ? '>=' : '>'} 0 and < 65536`;
  throw rangeError('ERR_SOCKET_BAD_PORT', `${name} should be ${range}. ${received(value)}.`);
}

/** @param {number} msecs @param {string} name @returns {number} */
function timerDuration(msecs, name) {
  checkNumber(msecs, name);
  if (!(msecs >= 0 && msecs < Infinity)) throw outOfRange(name, 'a non-negative finite number', msecs);
  if (msecs <= LONGEST_TIMEOUT) return msecs;
  const text =
    `${msecs} does not fit into a 32-bit signed integer.\n` + `Timer duration was truncated to ${LONGEST_TIMEOUT}.`;
  process.emitWarning(text, 'TimeoutOverflowWarning');
  return LONGEST_TIMEOUT;
}

/**
 * @param {unknown} list
 * @param {string} name
 * @returns {any} the list, or undefined when none was given
 */
function toBlockList(list, name) {
  if (!list) return undefined;
  if (require('internal/net/block-list').BlockList.isBlockList(list)) return list;
  throw invalidArgType(name, 'net.BlockList', list);
}

/**
 * @param {any} list
 * @param {string} address
 * @returns {Error | undefined} the error to report when the list holds the address
 */
function blockedError(list, address) {
  if (!list?.check(address, address.includes(':') ? 'ipv6' : 'ipv4')) return undefined;
  return error('ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`);
}

module.exports = { blockedError, isPath, normalizeConnectArgs, timerDuration, toBlockList, toPort };
