// tls.Server: puts TLS on each connection, and emits those whose handshake succeeds.

const net = require('net');
const tls = require('tls');
const { convertALPNProtocols } = require('internal/tls/alpn');
const { checkedTicketKeys, contextOf, ticketKeysOf } = require('internal/tls/context');
const { TLSSocket, checkCallbacks } = require('internal/tls/socket');
const inherit = require('internal/shared/inherit');

const { invalidArgType, nodeError } = internalBinding('errors');
const { checkNumber, checkObject } = internalBinding('validate');

/** The options that a server shows as its properties. */
const SHOWN_OPTIONS = /** @type {const} */ ([
  'pfx', 'key', 'passphrase', 'cert', 'clientCertEngine', 'ca', 'minVersion', 'maxVersion', 'secureProtocol', 'crl',
  'sigalgs', 'ciphers', 'ecdhCurve', 'dhparam', 'secureOptions', 'sessionIdContext', 'privateKeyIdentifier',
  'privateKeyEngine', 'certificateCompression', 'ticketKeys', 'sessionTimeout',
]);

/** @type {WeakSet<Tls.Socket>} those whose failure has been reported */
const failed = new WeakSet();

/** @this {Tls.Server} @param {Tls.Options | Function} [optionsOrListener] @param {Function} [listener] */
function Server(optionsOrListener, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [optionsOrListener, listener]);
  const onSecure = typeof optionsOrListener === 'function' ? optionsOrListener : listener;
  const options = typeof optionsOrListener === 'function' ? {} : (optionsOrListener ?? {});
  if (typeof options !== 'object') throw invalidArgType('options', 'object', options);
  configure(this, options);
  if (onSecure) net.Server.prototype.on.call(this, 'secureConnection', onSecure);
}

/** @param {Tls.Server} server @param {Tls.Options} options */
function configure(server, options) {
  checkCallbacks({ ...options, isServer: true });
  server.requestCert = options.requestCert === true;
  server.rejectUnauthorized = options.rejectUnauthorized !== false;
  server.ALPNCallback = options.ALPNCallback;
  convertALPNProtocols(options.ALPNProtocols, server);
  server.setSecureContext(options);
  server._handshakeTimeout = checkNumber(options.handshakeTimeout || 120_000, 'options.handshakeTimeout');
  server._SNICallback = options.SNICallback;
  server._contexts = [];
  if (options.enableTrace) TLSSocket.prototype.enableTrace();
  net.Server.call(server, options, onConnection);
}

/**
 * The default SNI callback. Of the contexts that match, the one added last wins.
 * @this {Tls.Socket} @param {string} servername @param {(error: null, context?: Tls.Context) => void} callback
 */
function findAddedContext(servername, callback) {
  callback(null, this.server?._contexts.findLast(([pattern]) => pattern.test(servername))?.[1]);
}

/** @this {Tls.Server} @param {Net.Socket} raw */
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
  const socket = new TLSSocket(raw, options);
  socket._admit = admitClient;
  socket.on('_tlsError', reportFailure).on('close', reportHangUp);
  if (this._handshakeTimeout > 0) socket.setTimeout(this._handshakeTimeout, reportTimeout);
}

/** @this {Tls.Socket} @param {Tls.Session} ssl */
function admitClient(ssl) {
  const failure = this._requestCert ? ssl.verifyError() : null;
  this.authorized = this._requestCert && !failure;
  if (failure) this.authorizationError = failure.code;
  if (failure && this._rejectUnauthorized) return void this.destroy();
  this.setTimeout(0, reportTimeout).removeListener('close', reportHangUp);
  this._releaseControl();
  this.secureConnecting = false;
  if (this.server?.pauseOnConnect) this.pause();
  return () => this.server?.emit('secureConnection', this);
}

/** @this {Tls.Socket} @param {Error} cause */
function reportFailure(cause) {
  if (failed.has(this)) return;
  failed.add(this);
  this.server?.emit('tlsClientError', cause, this);
}

/** @this {Tls.Socket} */
function reportHangUp() {
  reportFailure.call(this, Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
}

/** @this {Tls.Socket} */
function reportTimeout() {
  // As on Node, a program that listens decides what becomes of the socket.
  const isHeard = Boolean(this.server?.listenerCount('tlsClientError'));
  reportFailure.call(this, nodeError('ERR_TLS_HANDSHAKE_TIMEOUT'));
  if (!isHeard) this.destroy();
}

const ServerClass = inherit(Server, net.Server, {
  setSecureContext(options) {
    checkObject(options, 'options');
    const honorCipherOrder = options.honorCipherOrder === undefined || Boolean(options.honorCipherOrder);
    const shown = Object.fromEntries(SHOWN_OPTIONS.map((name) => [name, options[name] || undefined]));
    this._sharedCreds = tls.createSecureContext({ ...options, honorCipherOrder });
    Object.assign(this, shown, { honorCipherOrder });
  },

  /** In `servername`, `*` stands for any part of one label. */
  addContext(servername, context) {
    if (!servername) throw nodeError('ERR_TLS_REQUIRED_SERVER_NAME');
    const pattern = servername
      .split('*')
      .map((part) => part.replace(/\W/g, '\\$&'))
      .join('[^.]*');
    this._contexts.push([new RegExp(`^${pattern}$`, 'i'), contextOf(context)]);
  },

  getTicketKeys() {
    return Buffer.from(ticketKeysOf(this._sharedCreds.context));
  },

  setTicketKeys(keys) {
    this._sharedCreds.context.ticketKeys = checkedTicketKeys(keys, 'buffer');
  },
});

module.exports = { Server: ServerClass };
