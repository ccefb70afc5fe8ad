// tls.Server: puts TLS on each connection, and emits those whose handshake succeeds.

const net = require('net');
const tls = require('tls');
const { convertALPNProtocols } = require('internal/tls/alpn');
const { checkedTicketKeys, ticketKeysOf } = require('internal/tls/context');
const { TLSSocket, checkCallbacks, kAdmit } = require('internal/tls/socket');
const inherit = require('internal/shared/inherit');

const { error, invalidArgType, notBuilt } = internalBinding('errors');
const { checkNumber, checkObject } = internalBinding('validate');

/** Sessions are resumed by ticket only, and nothing is stapled, so these would never be emitted. */
const UNSUPPORTED_EVENTS = ['newSession', 'resumeSession', 'OCSPRequest'];

const kHandshakeTimeout = Symbol('handshakeTimeout');
const kFailed = Symbol('failed');

/**
 * @this {any}
 * @param {Tls.Options | Function} [optionsOrListener]
 * @param {Function} [listener]
 * @returns {any}
 */
function Server(optionsOrListener, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [optionsOrListener, listener]);
  const onSecure = typeof optionsOrListener === 'function' ? optionsOrListener : listener;
  const options = typeof optionsOrListener === 'function' ? {} : (optionsOrListener ?? {});
  if (typeof options !== 'object') throw invalidArgType('options', 'object', options);
  configure(this, options);
  if (onSecure) net.Server.prototype.on.call(this, 'secureConnection', onSecure);
}

/**
 * @param {Http.Server} server
 * @param {Tls.Options} options
 */
function configure(server, options) {
  checkCallbacks({ ...options, isServer: true });
  server.requestCert = options.requestCert === true;
  server.rejectUnauthorized = options.rejectUnauthorized !== false;
  server.ALPNCallback = options.ALPNCallback;
  convertALPNProtocols(options.ALPNProtocols, server);
  server.setSecureContext(options);
  server[kHandshakeTimeout] = checkNumber(options.handshakeTimeout || 120_000, 'options.handshakeTimeout');
  server._SNICallback = options.SNICallback;
  server._contexts = [];
  net.Server.call(server, options, onConnection);
  server.on('newListener', refuseUnsupportedEvent);
}

/** @param {string} event */
function refuseUnsupportedEvent(event) {
  if (UNSUPPORTED_EVENTS.includes(event)) throw notBuilt(`The '${event}' event of tls.Server`);
}

/**
 * The default SNI callback. Of the contexts that match, the one added last wins.
 * @this {Tls.Socket}
 * @param {string} servername
 * @param {(error: null, context?: object) => void} callback
 */
function findAddedContext(servername, callback) {
  callback(null, this.server._contexts.findLast((/** @type {[RegExp]} */ [pattern]) => pattern.test(servername))?.[1]);
}

/**
 * @this {Http.Server}
 * @param {Http.Socket} raw
 */
function onConnection(raw) {
  const options = {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: this._SNICallback ?? findAddedContext,
    highWaterMark: this.highWaterMark,
  };
  /** @type {Tls.Socket} */
  const socket = Reflect.construct(TLSSocket, [raw, options]);
  socket[kAdmit] = admitClient;
  socket.on('_tlsError', reportFailure).on('close', reportHangUp);
  if (this[kHandshakeTimeout] > 0) socket.setTimeout(this[kHandshakeTimeout], reportTimeout);
}

/** @this {Tls.Socket} */
function admitClient() {
  const failure = this._requestCert ? this.ssl.verifyError() : null;
  this.authorized = this._requestCert && !failure;
  if (failure) this.authorizationError = failure.code;
  if (failure && this._rejectUnauthorized) return void this.destroy();
  this.setTimeout(0, reportTimeout).removeListener('close', reportHangUp);
  this._releaseControl();
  if (this.server.pauseOnConnect) this.pause();
  return () => this.server.emit('secureConnection', this);
}

/**
 * @this {Tls.Socket}
 * @param {Error} cause
 */
function reportFailure(cause) {
  if (this[kFailed]) return;
  this[kFailed] = true;
  this.server.emit('tlsClientError', cause, this);
}

/** @this {Tls.Socket} */
function reportHangUp() {
  reportFailure.call(this, Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
}

/** @this {Tls.Socket} */
function reportTimeout() {
  reportFailure.call(this, error('ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  this.destroy();
}

inherit(Server, net.Server, {
  /** @param {Tls.Options} options */
  setSecureContext(options) {
    checkObject(options, 'options');
    this._sharedCreds = tls.createSecureContext({ honorCipherOrder: true, ...options });
  },

  /**
   * @param {string} servername in which `*` stands for any part of one label
   * @param {any} context a SecureContext, or the options for one
   */
  addContext(servername, context) {
    if (!servername)
      throw error('ERR_TLS_REQUIRED_SERVER_NAME', '"servername" is required parameter for Server.addContext');
    const pattern = servername
      .split('*')
      .map((part) => part.replace(/\W/g, '\\$&'))
      .join('[^.]*');
    const secureContext = context instanceof tls.SecureContext ? context : tls.createSecureContext(context);
    this._contexts.push([new RegExp(`^${pattern}$`, 'i'), secureContext.context]);
  },

  getTicketKeys() {
    return Buffer.from(ticketKeysOf(this._sharedCreds.context));
  },

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys) {
    this._sharedCreds.context.ticketKeys = checkedTicketKeys(keys, 'buffer');
  },

  /**
   * @param {Error} cause
   * @param {string} event
   * @param {...any} args
   */
  [Symbol.for('nodejs.rejection')](cause, event, ...args) {
    if (event === 'secureConnection') args[0].destroy(cause);
    else net.Server.prototype[Symbol.for('nodejs.rejection')].call(this, cause, event, ...args);
  },
});

module.exports = { Server };
