const { checkBoolean, checkInt32 } = internalBinding('validate');
const { flag } = internalBinding('process');
const { isIP } = internalBinding('net');

const SHORTEST_ATTEMPT = 10;
let autoSelectFamily = flag('--network-family-autoselection') !== false;
let attemptTimeout = Math.max(Number(flag('--network-family-autoselection-attempt-timeout')) || 250, SHORTEST_ATTEMPT);

/** @param {...unknown} args @returns {Net.Socket} */
function connect(...args) {
  const normalized = require('internal/net/arguments').normalizeConnectArgs(args);
  const [options] = normalized;
  const socket = new (require('internal/net/socket').Socket)(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

/** @param {Net.ServerOptions | Function} [options] @param {Function} [listener] @returns {Net.Server} */
function createServer(options, listener) {
  return new (require('internal/net/server').Server)(options, listener);
}

const net = {
  connect,
  createServer,
  createConnection: connect,
  /** Packages that wrap `connect` use this. @type {(args: unknown[]) => unknown[]} */
  _normalizeArgs: (args) => require('internal/net/arguments').normalizeConnectArgs(args),
  isIP: (/** @type {unknown} */ text) => isIP(text),
  isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
  isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
  getDefaultAutoSelectFamily: () => autoSelectFamily,
  /** @param {boolean} value */
  setDefaultAutoSelectFamily(value) {
    autoSelectFamily = checkBoolean(value, 'value');
  },
  getDefaultAutoSelectFamilyAttemptTimeout: () => attemptTimeout,
  /** @param {number} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    attemptTimeout = Math.max(checkInt32(value, 'value', 1), SHORTEST_ATTEMPT);
  },
};

lazy.values(net, 'internal/net/server', ['Server']);
lazy.values(net, 'internal/net/socket', ['Socket', 'Stream']);
lazy.values(net, 'internal/net/block-list', ['BlockList']);
lazy.values(net, 'internal/net/bound-socket', ['BoundSocket']);
lazy.values(net, 'internal/net/socket-address', ['SocketAddress']);

module.exports = /** @type {typeof net & Net.Classes} */ (net);
