const { checkBoolean, checkInt32 } = internalBinding('validate');
const { flag } = internalBinding('process');
const { isIP } = internalBinding('net');

const SHORTEST_ATTEMPT = 10;
let autoSelectFamily = flag('--network-family-autoselection') !== false;
let attemptTimeout = Math.max(Number(flag('--network-family-autoselection-attempt-timeout')) || 250, SHORTEST_ATTEMPT);

/** @param {...any} args @returns {any} */
function connect(...args) {
  const [options, callback] = require('internal/net/arguments').normalizeConnectArgs(args);
  const socket = new (require('internal/net/socket').Socket)(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options, callback);
}

module.exports = {
  connect,
  createConnection: connect,
  /** Packages that wrap `connect` use this. @type {(args: unknown[]) => unknown[]} */
  _normalizeArgs: (args) => require('internal/net/arguments').normalizeConnectArgs(args),
  isIP,
  /** @param {unknown} text */
  isIPv4: (text) => isIP(text) === 4,
  /** @param {unknown} text */
  isIPv6: (text) => isIP(text) === 6,
  getDefaultAutoSelectFamily: () => autoSelectFamily,
  /** @param {boolean} value */
  setDefaultAutoSelectFamily(value) {
    checkBoolean(value, 'value');
    autoSelectFamily = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: () => attemptTimeout,
  /** @param {number} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    checkInt32(value, 'value', 1);
    attemptTimeout = Math.max(value, SHORTEST_ATTEMPT);
  },
};

lazy.functions(module.exports, 'internal/net/server', ['createServer']);
lazy.values(module.exports, 'internal/net/server', ['Server']);
lazy.values(module.exports, 'internal/net/socket', ['Socket', 'Stream']);
lazy.values(module.exports, 'internal/net/block-list', ['BlockList']);
lazy.values(module.exports, 'internal/net/socket-address', ['SocketAddress']);
