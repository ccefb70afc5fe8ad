// tls.connect: makes a client's socket, and decides whether the server is who it should be.

const net = require('net');
const tls = require('tls');
const { normalizeConnectArgs } = require('internal/net/arguments');
const { TLSSocket } = require('internal/tls/socket');

const { checkFunction, checkNumber } = internalBinding('validate');

/** nock and msw find this by its description, to open the same connection for a request that they let through. */
const CONNECT_OPTIONS = Symbol('connect-options');

/** @type {Set<string>} */
const warningsGiven = new Set();

/** @param {string} message @param {...string} typeAndCode */
function warnOnce(message, ...typeAndCode) {
  if (warningsGiven.has(message)) return;
  warningsGiven.add(message);
  process.emitWarning(message, ...typeAndCode);
}

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  warnOnce(
    "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
      'insecure by disabling certificate verification.',
  );
  return false;
}

/**
 * Takes what `net.connect` takes, with more options allowed after a port, a host or a path.
 * @param {unknown[]} args @returns {[Tls.Options, Function | null]}
 */
function connectArguments(args) {
  const [address, callback] = normalizeConnectArgs(args);
  const extra = args.slice(1, 3).find((argument) => typeof argument === 'object' && argument !== null);
  const { checkServerIdentity, DEFAULT_CIPHERS: ciphers } = tls;
  const options = {
    rejectUnauthorized: verifiesByDefault(),
    ciphers,
    checkServerIdentity,
    minDHSize: 1024,
    ...address,
    ...extra,
  };
  options.rejectUnauthorized = options.rejectUnauthorized !== false;
  checkFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  checkNumber(options.minDHSize, 'options.minDHSize', 1);
  return [options, callback];
}

/** @this {Tls.Socket} @param {Tls.Session} ssl */
function admitServer(ssl) {
  const { servername, host, socket: raw, checkServerIdentity, rejectUnauthorized } = this._tlsOptions;
  const expected = servername || host || raw?._host || 'localhost';
  const fault = ssl.verifyError();
  const failure = fault
    ? require('internal/tls/roots').withAdvice(fault)
    : checkServerIdentity?.(expected, this.getPeerCertificate(true) ?? {});
  this.authorized = !failure;
  if (failure) this.authorizationError = failure.code || failure.message;
  if (failure && rejectUnauthorized) return void this.destroy(failure);
  this.secureConnecting = false;
  this.removeListener('end', reportEarlyEnd);
  return () => this.emit('secureConnect');
}

/** @this {Tls.Socket} */
function reportEarlyEnd() {
  if (this._hadError || !this.secureConnecting) return;
  this._hadError = true;
  const { path, host, port, localAddress } = this._tlsOptions;
  const error = new Error('Client network socket disconnected before secure TLS connection was established');
  this.destroy(Object.assign(error, { code: 'ECONNRESET', path, host, port, localAddress }));
}

/** @param {...unknown} args @returns {Tls.Socket} */
function connect(...args) {
  const [options, callback] = connectArguments(args);
  const secureContext = options.secureContext || tls.createSecureContext(options);
  const socket = new TLSSocket(options.socket, { ...options, secureContext, isServer: false });
  Reflect.set(socket, CONNECT_OPTIONS, options);
  socket._admit = admitServer;
  socket._releaseControl();
  socket.prependListener('end', reportEarlyEnd);
  if (options.session) socket.setSession(options.session);
  if (callback) socket.once('secureConnect', callback);
  if (options.servername) socket.setServername(options.servername);
  if (options.servername && net.isIP(options.servername)) {
    const message = 'Setting the TLS ServerName to an IP address is not permitted by RFC 6066.';
    warnOnce(`${message} This will be ignored in a future version.`, 'DeprecationWarning', 'DEP0123');
  }
  if (options.socket) {
    socket._start();
    return socket;
  }
  // A signal that was already aborted has destroyed the socket, and `connect` would revive it.
  if (socket.destroyed) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}

module.exports = { connect };
