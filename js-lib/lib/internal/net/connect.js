// socket.connect(): checking the options, finding the address and making one attempt.
const { blockedError, normalizeConnectArgs, toPort } = require('internal/net/arguments');
const { publish, timed } = require('internal/net/probes');
const { invalidArgType, rangeError, typeError } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInt32, checkNumber, checkString } = internalBinding('validate');
const { isIP, ADDRCONFIG } = internalBinding('net');

/**
 * Where to connect to, and from.
 * @typedef {{ host: string, port: number, localAddress?: string, localPort?: number }} Route
 */

/** @param {any} socket @param {any[]} args */
function connect(socket, args) {
  const [options, callback] = normalizeConnectArgs(args);
  publish('net.client.socket', { socket });
  if (callback !== null) socket.once('connect', callback);
  const { path } = options;
  if (options.port === undefined && (path === undefined || path === null)) {
    throw typeError('ERR_MISSING_ARGS', 'The "options" or "port" or "path" argument must be specified');
  }
  if (!socket._handle) {
    if (socket.destroyed || socket._peername) revive(socket);
    socket._attach(socket._createHandle(Boolean(path)));
  }
  socket._unrefTimer();
  socket.connecting = true;
  if (path) connectToPath(socket, path);
  else connectToHost(socket, options);
}

/**
 * A closed socket may connect again.
 * @param {any} socket
 */
function revive(socket) {
  socket._peername = null;
  socket._undestroy();
}

/** @param {any} socket @param {string} path */
function connectToPath(socket, path) {
  checkString(path, 'options.path');
  const handle = socket._handle;
  /** @param {number} status */
  const settle = (status) => {
    if (socket._handle !== handle) return;
    if (status === 0) return finish(socket);
    const failure = require('internal/net/errors').addressError(status, 'connect', path);
    socket.emit('connectionAttemptFailed', path, undefined, undefined, failure);
    fail(socket, failure);
  };
  const status = handle.connectPath(path, settle);
  if (status instanceof Error) return fail(socket, status);
  if (status < 0) settle(status);
}

/** @param {any} options @returns {Route} */
function toRoute({ host, port, localAddress, localPort }) {
  if (host) checkString(host, 'options.host');
  if (localAddress && !isIP(localAddress)) throw invalidAddress(localAddress);
  if (localPort) checkNumber(localPort, 'options.localPort');
  if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
    throw invalidArgType('options.port', ['number', 'string'], port);
  }
  return { host: host || 'localhost', port: port === undefined ? 0 : toPort(port), localAddress, localPort };
}

/** @param {any} options @returns {number} how long to try each of a name's addresses; 0 to take only the first */
function toAttemptTimeout({ autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout }) {
  const net = require('net');
  const enabled = autoSelectFamily ?? net.getDefaultAutoSelectFamily();
  const chosen = timeout ?? net.getDefaultAutoSelectFamilyAttemptTimeout();
  checkBoolean(enabled, 'options.autoSelectFamily');
  checkInt32(chosen, 'options.autoSelectFamilyAttemptTimeout', 1);
  return enabled ? Math.max(chosen, 10) : 0;
}

/** @param {any} socket @param {any} options */
function connectToHost(socket, options) {
  const route = toRoute(options);
  const attemptTimeout = toAttemptTimeout(options);
  if (isIP(route.host)) return process.nextTick(connectToAddress, socket, route, route.host);

  const lookup = options.lookup ?? require('dns').lookup;
  checkFunction(lookup, 'options.lookup');
  const { family } = options;
  const eitherFamily = family !== 4 && family !== 6;
  const hints = options.hints || (eitherFamily ? ADDRCONFIG : 0);
  socket._host = route.host;
  if (attemptTimeout > 0 && eitherFamily && !route.localAddress) {
    const chosen = require('internal/net/select-family').onAddresses(socket, route, attemptTimeout);
    lookup(route.host, { family, hints, all: true }, chosen);
  } else {
    lookup(route.host, { family, hints }, onAddress(socket, route));
  }
}

/**
 * @param {any} socket
 * @param {Route} route
 * @returns {(failure: Error | null, address: string, family: number) => void}
 */
function onAddress(socket, route) {
  return (failure, address, family) => {
    socket.emit('lookup', failure, address, family, route.host);
    if (!socket.connecting) return;
    const problem = failure || answerError(route, address, family);
    if (problem) return failSoon(socket, problem);
    socket._unrefTimer();
    connectToAddress(socket, route, address);
  };
}

/** @param {unknown} address @returns {Error} */
function invalidAddress(address) {
  return typeError('ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);
}

/**
 * @param {Route} route
 * @param {unknown} address
 * @param {unknown} family
 * @returns {Error | undefined} what is wrong with a lookup's answer
 */
function answerError({ host, port }, address, family) {
  if (typeof address !== 'string' || !isIP(address)) return invalidAddress(address);
  if (family === 4 || family === 6) return undefined;
  const failure = rangeError('ERR_INVALID_ADDRESS_FAMILY', `Invalid address family: ${family} ${host}:${port}`);
  return Object.assign(failure, { host, port });
}

/** @param {any} socket @param {Route} route @param {string} address */
function connectToAddress(socket, route, address) {
  if (!socket.connecting) return;
  const settle = (/** @type {Error} */ failure) => (failure ? fail(socket, failure) : finish(socket));
  attempt(
    socket,
    route,
    address,
    timed('net', 'connect', settle, () => ({ host: address, port: route.port })),
  );
}

/**
 * Tries one address on the socket's present handle. Nothing is reported once that handle has been replaced or closed.
 * @param {any} socket
 * @param {Route} route
 * @param {string} address
 * @param {(failure?: Error) => void} done
 */
function attempt(socket, route, address, done) {
  const handle = socket._handle;
  const { port } = route;
  const family = isIP(address);
  const refusal = bindLocally(handle, route, family) ?? blockedError(socket._blockList, address);
  if (refusal) return done(refusal);
  socket.emit('connectionAttempt', address, port, family);
  if (socket._handle !== handle) return;

  const status = handle.connect(address, port, (/** @type {number} */ outcome) => {
    if (socket._handle !== handle) return;
    if (outcome === 0) return done();
    const failure = require('internal/net/errors').addressError(outcome, 'connect', address, port);
    socket.emit('connectionAttemptFailed', address, port, family, failure);
    done(failure);
  });
  if (status instanceof Error) return done(status);
  if (status === 0) return;
  const local = socket.address();
  const suffix = ` - Local (${local.address}:${local.port})`;
  done(require('internal/net/errors').addressError(status, 'connect', address, port, suffix));
}

/**
 * @param {any} handle
 * @param {Route} route
 * @param {number} family
 * @returns {Error | undefined}
 */
function bindLocally(handle, { localAddress, localPort }, family) {
  if (!localAddress && !localPort) return undefined;
  const address = localAddress || (family === 4 ? '0.0.0.0' : '::');
  const status = handle.bind(address, localPort ?? 0);
  return status < 0 ? require('internal/net/errors').addressError(status, 'bind', address, localPort) : undefined;
}

/** @param {any} socket */
function finish(socket) {
  socket.connecting = false;
  if (socket._sockname) socket._sockname = null;
  socket._unrefTimer();
  if (socket._noDelay) socket._handle.setNoDelay(true);
  if (socket._keepAlive) socket._handle.setKeepAlive(true, socket._keepAliveDelay);
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/** @param {any} socket @param {Error} failure */
function fail(socket, failure) {
  socket.destroy(failure);
}

/**
 * A lookup may answer before `connect` has returned and listeners are on.
 * @param {any} socket
 * @param {Error} failure
 */
function failSoon(socket, failure) {
  process.nextTick(fail, socket, failure);
}

module.exports = { answerError, attempt, connect, connectToAddress, failSoon, finish, invalidAddress };
