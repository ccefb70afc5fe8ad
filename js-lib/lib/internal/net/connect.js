// socket.connect(): checking the options, finding the address and making one attempt.
const { blockedError, normalizeConnectArgs, toPort } = require('internal/net/arguments');
const { publish, timed } = require('internal/net/probes');
const { invalidArgType, missingArgs, nodeError } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInt32, checkNumber, checkString } = internalBinding('validate');
const { isIP, ADDRCONFIG } = internalBinding('net');

/** @param {Net.Socket} socket @param {unknown[]} args */
function connect(socket, args) {
  const [options, callback] = normalizeConnectArgs(args);
  publish('net.client.socket', { socket });
  if (callback !== null) socket.once('connect', callback);
  const { path } = options;
  if (options.port === undefined && (path === undefined || path === null)) {
    throw missingArgs(['options', 'port', 'path']);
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

/** A closed socket may connect again. @param {Net.Socket} socket */
function revive(socket) {
  socket._peername = null;
  socket._undestroy();
}

/** @param {Net.Socket} socket @param {string} path */
function connectToPath(socket, path) {
  checkString(path, 'options.path');
  const handle = socket._handle;
  /** @param {unknown} cause */
  const settle = (cause) => {
    if (socket._handle !== handle) return;
    if (!cause) return finish(socket);
    const failure = require('internal/net/errors').addressError(cause, path);
    socket.emit('connectionAttemptFailed', path, undefined, undefined, failure);
    socket.destroy(failure);
  };
  try {
    handle?.connectPath(path, settle);
  } catch (cause) {
    settle(cause);
  }
}

/** @param {Net.ConnectOptions} options @returns {Net.Route} */
function toRoute({ host, port, localAddress, localPort }) {
  if (host) checkString(host, 'options.host');
  if (localAddress && !isIP(localAddress)) throw nodeError('ERR_INVALID_IP_ADDRESS', localAddress);
  if (localPort) checkNumber(localPort, 'options.localPort');
  if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
    throw invalidArgType('options.port', ['number', 'string'], port);
  }
  return { host: host || 'localhost', port: port === undefined ? 0 : toPort(port), localAddress, localPort };
}

/**
 * @param {Net.ConnectOptions} options
 * @returns {number} how long to try each of a name's addresses; 0 to take only the first
 */
function toAttemptTimeout({ autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout }) {
  const net = require('net');
  const enabled = autoSelectFamily ?? net.getDefaultAutoSelectFamily();
  const chosen = timeout ?? net.getDefaultAutoSelectFamilyAttemptTimeout();
  checkBoolean(enabled, 'options.autoSelectFamily');
  checkInt32(chosen, 'options.autoSelectFamilyAttemptTimeout', 1);
  return enabled ? Math.max(chosen, 10) : 0;
}

/** @param {Net.Socket} socket @param {Net.ConnectOptions} options */
function connectToHost(socket, options) {
  const route = toRoute(options);
  const attemptTimeout = toAttemptTimeout(options);
  if (isIP(route.host)) return process.nextTick(connectToAddress, socket, route, route.host);

  const lookup = options.lookup ?? require('dns').lookup;
  checkFunction(lookup, 'options.lookup');
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : options.family;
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
 * @param {Net.Socket} socket @param {Net.Route} route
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

/**
 * @param {Net.Route} route @param {unknown} address @param {unknown} family
 * @returns {Error | undefined} what is wrong with a lookup's answer
 */
function answerError({ host, port }, address, family) {
  if (typeof address !== 'string' || !isIP(address)) return nodeError('ERR_INVALID_IP_ADDRESS', address);
  if (family === 4 || family === 6) return undefined;
  const failure = nodeError('ERR_INVALID_ADDRESS_FAMILY', family, host, port);
  return Object.assign(failure, { host, port });
}

/** @param {Net.Socket} socket @param {Net.Route} route @param {string} address */
function connectToAddress(socket, route, address) {
  if (!socket.connecting) return;
  const settle = (/** @type {Error | undefined} */ failure) => (failure ? socket.destroy(failure) : finish(socket));
  attempt(
    socket,
    route,
    address,
    timed('net', 'connect', settle, () => ({ host: address, port: route.port })),
  );
}

/**
 * Tries one address on the socket's present handle. Nothing is reported once that handle has been replaced or closed.
 * @param {Net.Socket} socket @param {Net.Route} route @param {string} address
 * @param {(failure: Error | undefined) => void} done
 */
function attempt(socket, route, address, done) {
  const handle = socket._handle;
  if (!handle) return;
  const { port } = route;
  const family = isIP(address);
  const refusal = bindLocally(handle, route, family) ?? blockedError(socket._blockList, address);
  if (refusal) return done(refusal);
  socket.emit('connectionAttempt', address, port, family);
  if (socket._handle !== handle) return;

  /** @param {NodeError | null} cause */
  const settle = (cause) => {
    if (socket._handle !== handle) return;
    if (!cause) return done(undefined);
    const failure = require('internal/net/errors').addressError(cause, address, port);
    socket.emit('connectionAttemptFailed', address, port, family, failure);
    done(failure);
  };
  try {
    if (!Object.hasOwn(handle, 'connect')) handle.connect(address, port, settle);
    else require('internal/net/interception').connectThrough(handle.connect, settle, address, port);
  } catch (cause) {
    const local = socket.address();
    done(
      require('internal/net/errors').addressError(cause, address, port, ` - Local (${local.address}:${local.port})`),
    );
  }
}

/** @param {Net.Stream} handle @param {Net.Route} route @param {number} family @returns {Error | undefined} */
function bindLocally(handle, { localAddress, localPort }, family) {
  if (!localAddress && !localPort) return undefined;
  const address = localAddress || (family === 4 ? '0.0.0.0' : '::');
  try {
    return void handle.bind(address, localPort ?? 0);
  } catch (cause) {
    return require('internal/net/errors').addressError(cause, address, localPort);
  }
}

/** @param {Net.Socket} socket */
function finish(socket) {
  socket.connecting = false;
  if (socket._sockname) socket._sockname = null;
  socket._unrefTimer();
  const { _handle: handle, _probing: probing } = socket;
  if (socket._noDelay) handle?.setNoDelay(true);
  if (probing.enable) handle?.setKeepAlive(true, probing.delay, probing.interval, probing.count);
  if (socket._typeOfService && handle?.kind === 'TCP') handle.typeOfService(socket._typeOfService);
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/**
 * A lookup may answer before `connect` has returned and listeners are on.
 * @param {Net.Socket} socket @param {Error} failure
 */
function failSoon(socket, failure) {
  process.nextTick(() => socket.destroy(failure));
}

module.exports = { answerError, attempt, connect, connectToAddress, failSoon, finish };
