// TLSSocket: a net.Socket whose stream is a TLS session. The binding calls the `_on…` methods as the handshake goes.

const net = require('net');
const tls = require('tls');
const { describeGroup, describeSuite, nameScheme } = require('internal/tls/algorithms');
const { convertALPNProtocols, protocolNames } = require('internal/tls/alpn');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('tls');
const { error, invalidArgType, notBuilt, typeError } = internalBinding('errors');
const { flag } = internalBinding('process');
const { checkFunction, checkInt32, checkObject, checkString, checkUint32 } = internalBinding('validate');

/**
 * Set by `connect` and by a server: decides whether the peer is acceptable, and gives a function that announces it.
 * It destroys the socket and gives nothing if the peer is not.
 */
const kAdmit = Symbol('admit');

/**
 * @this {any}
 * @param {Http.Socket | null} [raw] the connection to speak TLS over; without one, `connect` makes it
 * @param {Tls.Options} [given]
 * @returns {any}
 */
function TLSSocket(raw, given) {
  const options = { ...given };
  if (raw && (typeof raw.pause !== 'function' || typeof raw.write !== 'function'))
    throw invalidArgType('socket', 'Duplex', raw);
  checkCallbacks(options);
  convertALPNProtocols(options.ALPNProtocols, options);
  this._tlsOptions = options;
  this._context = nativeContext(options.secureContext || options.credentials || tls.createSecureContext(options));
  this._requestCert = Boolean(options.requestCert || !options.isServer);
  this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  this.encrypted = true;
  this.authorized = false;
  this.authorizationError = this.alpnProtocol = this.servername = null;

  const { highWaterMark, signal, noDelay, keepAlive, keepAliveInitialDelay } = options;
  const own = raw
    ? { allowHalfOpen: raw.allowHalfOpen }
    : { allowHalfOpen: options.allowHalfOpen, onread: options.onread };
  net.Socket.call(this, {
    ...own,
    highWaterMark,
    signal,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
    blockList: options.blockList,
  });
  this.server = options.server;
  this.on('error', reportEarlyError).on('connect', this._start);
  if (!raw) return;
  this._parent = raw;
  require('internal/tls/wrap').wrap(this, raw);
  this.read(0);
}

/** @param {Tls.Options} options */
function checkCallbacks({ isServer, SNICallback, ALPNCallback, ALPNProtocols }) {
  if (isServer && SNICallback) checkFunction(SNICallback, 'options.SNICallback');
  if (!ALPNCallback) return;
  checkFunction(ALPNCallback, 'options.ALPNCallback');
  if (ALPNProtocols) {
    throw typeError(
      'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS',
      'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive',
    );
  }
}

/**
 * @param {any} secureContext
 * @returns {Tls.Context}
 */
function nativeContext(secureContext) {
  if (binding.isContext(secureContext.context)) return secureContext.context;
  throw typeError('ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

/**
 * Until the socket is handed to the program, its errors go to whoever is setting it up.
 * @this {Tls.Socket}
 * @param {Error} cause
 */
function reportEarlyError(cause) {
  this.emit('_tlsError', cause);
}

/**
 * Fails a socket whose options leave nothing that rustls can speak.
 * @param {Tls.Socket} socket
 */
function isUsable(socket) {
  if (!socket._context.isUsable) socket.destroy(notBuilt('TLS before 1.2, or without ECDHE and an AEAD cipher,'));
  return !socket.destroyed;
}

/**
 * The application protocols that a server will accept from those offered, or `undefined` after an error.
 * @param {Tls.Socket} socket
 * @param {Buffer[]} [offered]
 */
function acceptableProtocols(socket, offered) {
  const { ALPNCallback, ALPNProtocols } = socket._tlsOptions;
  if (!ALPNCallback || !offered) return protocolNames(ALPNProtocols);
  const protocols = offered.map(String);
  const chosen = ALPNCallback.call(socket, { servername: socket.servername, protocols });
  // No client can offer the empty name, so this refuses the connection.
  if (chosen === undefined) return [Buffer.alloc(0)];
  if (protocols.includes(chosen)) return [offered[protocols.indexOf(chosen)]];
  const message = `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols`;
  throw typeError('ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', `${message} (${protocols.join(', ')})`);
}

/**
 * Goes on with a server's handshake, once the certificate to present is known.
 * @param {Tls.Socket} socket
 * @param {Buffer[]} [offered]
 */
function answerHello(socket, offered) {
  const protocols = acceptableProtocols(socket, offered);
  const context = socket._context;
  if (!isUsable(socket)) return;
  socket.ssl.accept({
    secureContext: context,
    identity: socket._identity ?? context,
    protocols,
    requestCert: socket._requestCert,
    requireCert: socket._rejectUnauthorized,
    ticketKeys: context.issuesTickets ? require('internal/tls/context').ticketKeysOf(context) : undefined,
    sessionTimeout: context.sessionTimeout,
  });
}

/** @type {ThisType<Tls.Socket> & Record<string | symbol, unknown>} */
const handshake = {
  ssl: null,
  _secureEstablished: false,
  _controlReleased: false,

  /**
   * @param {object} lower a stream's handle, or an adapter
   * @param {boolean} ownsLower
   * @returns {object} the handle for this socket
   */
  _startSession(lower, ownsLower) {
    this.ssl = binding.createSession(this, Boolean(this._tlsOptions.isServer), lower, ownsLower);
    Object.defineProperty(this.ssl, 'fd', { get: () => this._handle?.fd ?? -1 });
    return this.ssl.handle;
  },

  /** @param {boolean} isPipe */
  _createHandle(isPipe) {
    return this._startSession(internalBinding('net').createStream(isPipe), true);
  },

  /** Begins a client's handshake. The first write does this, if nothing else has. */
  _start() {
    const { isServer, ALPNProtocols, session, servername } = this._tlsOptions;
    if (isServer || this.connecting || !this.ssl || this.ssl.hasStarted || !isUsable(this)) return;
    this.ssl.hasStarted = true;
    // The handshake needs its answers even if the program has paused the socket.
    this._handle.readStart();
    const resumed = typeof session === 'string' ? Buffer.from(session, 'latin1') : session || undefined;
    this.ssl.connect({
      secureContext: this._context,
      servername: servername || '',
      protocols: protocolNames(ALPNProtocols),
      session: resumed,
    });
  },

  /**
   * @param {string | false} servername
   * @param {Buffer[]} [offered] the client's application protocols
   */
  _onHello(servername, offered) {
    const { SNICallback } = this._tlsOptions;
    this.servername = servername;
    if (!servername || !SNICallback) return answerHello(this, offered);
    let isAnswered = false;
    SNICallback.call(this, servername, (/** @type {Error | null} */ cause, /** @type {any} */ chosen) => {
      if (isAnswered) return this.destroy(internalBinding('stream').errors.repeatedCallback());
      isAnswered = true;
      this._identity = chosen?.context ?? (chosen || undefined);
      if (cause) this.destroy(cause);
      else if (this._identity && !binding.isContext(this._identity)) this.destroy(new TypeError('Invalid SNI context'));
      else if (!this.destroyed) answerHello(this, offered);
    });
  },

  _onEstablished() {
    const { isServer, servername } = this._tlsOptions;
    this._secureEstablished = true;
    this.alpnProtocol = this.ssl.protocol() ?? false;
    if (!isServer) this.servername = servername || false;
    const announce = this[kAdmit]?.();
    if (this.destroyed) return;
    // What has been written so far stays here until the listeners have had their chance to refuse the peer too.
    try {
      announce?.();
      this.emit('secure');
    } finally {
      this.ssl?.open();
    }
  },

  _onTicket() {
    if (this.listenerCount('session') > 0) this.emit('session', this.getSession());
  },

  /** @param {Buffer} line */
  _onSecret(line) {
    const file = flag('--tls-keylog');
    if (file) require('fs').appendFileSync(file, line, { mode: 0o600 });
    this.emit('keylog', line);
    if (this._tlsOptions.isServer) this.server?.emit('keylog', line, this);
  },

  /** Hands the socket's errors over to the program. */
  _releaseControl() {
    this._controlReleased = true;
    this.removeListener('error', reportEarlyError);
  },

  /** @param {() => void} done */
  _closeLower(done) {
    const raw = this._parent;
    if (raw.destroyed || !(raw instanceof net.Socket)) setImmediate(done);
    else raw.once('close', () => done());
    raw.destroy?.();
  },

  /**
   * @param {Error | null} cause
   * @param {(error: Error | null) => void} callback
   */
  _destroy(cause, callback) {
    if (!this._handle) this._parent?.destroy?.();
    net.Socket.prototype._destroy.call(this, cause, callback);
    // The session can still be asked about until the close is reported.
    this.prependOnceListener('close', this._destroySSL);
  },

  _destroySSL() {
    this.ssl = null;
  },
};

/** @type {ThisType<Tls.Socket> & Record<string | symbol, unknown>} */
const members = {
  /** @param {string} name */
  setServername(name) {
    checkString(name, 'name');
    if (this._tlsOptions.isServer)
      throw error('ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    this._tlsOptions.servername = name;
  },

  /** @param {Buffer | string} session */
  setSession(session) {
    this._tlsOptions.session = session;
  },

  /** @param {any} context a SecureContext, or the options for one */
  setKeyCert(context) {
    this._identity = nativeContext(context instanceof tls.SecureContext ? context : tls.createSecureContext(context));
  },

  /** @param {number} size */
  setMaxSendFragment(size) {
    checkInt32(size, 'size');
    if (size < 512 || size > 16384 || !this.ssl) return false;
    this.ssl.limitFragments(size);
    return true;
  },

  /** @param {boolean} [detailed] */
  getPeerCertificate(detailed) {
    if (!this.ssl) return null;
    const { describeCertificate, describeChain } = require('internal/tls/certificate');
    const chain = this.ssl.peerCertificates(detailed);
    return detailed || chain.length === 0 ? describeChain(chain) : describeCertificate(chain[0]);
  },

  getCertificate() {
    if (!this.ssl) return null;
    const own = this.ssl.ownCertificate();
    return own ? require('internal/tls/certificate').describeCertificate(own) : {};
  },

  getPeerX509Certificate() {
    return require('internal/tls/x509').linkCertificates(this.ssl?.peerCertificates(false) ?? []);
  },

  getX509Certificate() {
    return require('internal/tls/x509').linkCertificates([this.ssl?.ownCertificate()]);
  },

  getCipher() {
    return this.ssl && describeSuite(this.ssl.suite());
  },

  getEphemeralKeyInfo() {
    return this.ssl && !this._tlsOptions.isServer ? describeGroup(this.ssl.group()) : null;
  },

  getSharedSigalgs() {
    return this.ssl && this.ssl.sharedSchemes().map(nameScheme);
  },

  getProtocol() {
    return this.ssl && (this.ssl.version() ?? 'TLSv1.3');
  },

  getSession() {
    return this.ssl && this.ssl.save();
  },

  isSessionReused() {
    return this.ssl && this.ssl.isResumed();
  },

  /**
   * @param {number} length
   * @param {string} label
   * @param {ArrayBufferView} [context]
   */
  exportKeyingMaterial(length, label, context) {
    checkUint32(length, 'length', 1);
    checkString(label, 'label');
    if (context !== undefined && !ArrayBuffer.isView(context)) {
      throw invalidArgType('context', ['Buffer', 'TypedArray', 'DataView'], context);
    }
    if (this._secureEstablished && this.ssl) return this.ssl.exportKeyingMaterial(length, label, context);
    throw error('ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
  },

  /**
   * TLS 1.3 has no renegotiation, and rustls does not do it for TLS 1.2.
   * @param {object} options
   * @param {(error: Error) => void} [callback]
   */
  renegotiate(options, callback) {
    checkObject(options, 'options');
    if (callback !== undefined) checkFunction(callback, 'callback');
    if (this.destroyed) return undefined;
    if (this.getProtocol() !== 'TLSv1.3') throw notBuilt('TLS renegotiation');
    if (callback) process.nextTick(callback, binding.sslError(0x10a, 'wrong ssl version'));
    return false;
  },

  /** A peer's attempt to renegotiate is always refused, so there is nothing to switch off. */
  disableRenegotiation() {},
};

inherit(TLSSocket, net.Socket, { ...handshake, ...members });

module.exports = { TLSSocket, checkCallbacks, kAdmit };
