// TLSSocket: a net.Socket whose stream is a TLS session. The binding calls the `_on…` methods as the handshake goes.

const net = require('net');
const tls = require('tls');
const { describeGroup, describeSuite, nameScheme } = require('internal/tls/algorithms');
const { convertALPNProtocols, protocolNames } = require('internal/tls/alpn');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('tls');
const { errnoError, invalidArgType, nodeError, notBuilt } = internalBinding('errors');
const { flag } = internalBinding('process');
const { checkBoolean, checkFunction, checkInt32, checkObject, checkString, checkUint32 } = internalBinding('validate');

/**
 * @this {Tls.Socket} @param {Net.Socket | null} [raw] without one, `connect` makes the connection
 * @param {Tls.Options} [given]
 */
function TLSSocket(raw, given) {
  const options = { ...given };
  if (raw && (typeof raw.pause !== 'function' || typeof raw.write !== 'function'))
    throw invalidArgType('socket', 'Duplex', raw);
  checkCallbacks(options);
  if (checkBoolean(options.enableTrace ?? false, 'options.enableTrace')) this.enableTrace();
  convertALPNProtocols(options.ALPNProtocols, options);
  this._tlsOptions = options;
  this._context = nativeContext(options.secureContext || options.credentials || tls.createSecureContext(options));
  this._requestCert = Boolean(options.requestCert || !options.isServer);
  this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  this.encrypted = this.secureConnecting = true;
  this.authorized = false;
  this.authorizationError = this.alpnProtocol = this.servername = null;

  const { highWaterMark, signal, noDelay, keepAlive, keepAliveInitialDelay, blockList, typeOfService } = options;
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
    blockList,
    typeOfService,
  });
  this.server = options.server ?? null;
  this.on('error', reportEarlyError).on('connect', this._start);
  if (!raw) return;
  this._parent = raw;
  require('internal/tls/wrap').wrap(this, raw);
  this.read(0);
}

/** @param {Tls.Options} options */
function checkCallbacks({ isServer, SNICallback, ALPNCallback, ALPNProtocols, pskCallback, pskIdentityHint }) {
  if (isServer && SNICallback) checkFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) checkFunction(ALPNCallback, 'options.ALPNCallback');
  if (ALPNCallback && ALPNProtocols) throw nodeError('ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS');
  if (pskIdentityHint) checkString(pskIdentityHint, 'options.pskIdentityHint');
  if (pskCallback && checkFunction(pskCallback, isServer ? 'options.pskCallback' : 'pskCallback'))
    throw notBuilt('TLS with pre-shared keys');
}

/** @param {Tls.SecureContext} secureContext */
function nativeContext({ context }) {
  if (binding.isContext(context)) return context;
  throw nodeError('ERR_TLS_INVALID_CONTEXT');
}

/**
 * Until the socket is handed to the program, its errors go to whoever is setting it up.
 * @this {Tls.Socket} @param {Error} cause
 */
function reportEarlyError(cause) {
  this.emit('_tlsError', cause);
}

/** Fails a socket whose options leave nothing that rustls can speak. @param {Tls.Socket} socket */
function isUsable(socket) {
  if (!socket._context.isUsable) socket.destroy(notBuilt('TLS before 1.2, or without ECDHE and an AEAD cipher,'));
  return !socket.destroyed;
}

const TLSSocketClass = inherit(TLSSocket, net.Socket, {
  ssl: null,
  _secureEstablished: false,
  _controlReleased: false,
  _unstoredSessions: 0,

  _startSession(lower, ownsLower) {
    this.ssl = binding.createSession(this, Boolean(this._tlsOptions.isServer), lower, ownsLower);
    Object.defineProperty(this.ssl, 'fd', { get: () => this._handle?.fd ?? -1 });
    if (require.loaded('internal/net/interception'))
      require('internal/net/interception').equipSecureHandle(this, this.ssl);
    return this.ssl.handle;
  },

  /** Mocking packages wrap this, and complain if it is missing. Nothing here calls it. */
  _wrapHandle() {
    throw notBuilt('TLSSocket.prototype._wrapHandle');
  },

  _createHandle(isPipe) {
    return this._startSession(internalBinding('net').createStream(isPipe), true);
  },

  /** Begins a client's handshake. The first write does this, if nothing else has. */
  _start() {
    const { isServer, ALPNProtocols, session, servername } = this._tlsOptions;
    if (isServer || this.connecting || !this.ssl || this.ssl.hasStarted || !isUsable(this)) return;
    this.ssl.hasStarted = true;
    // A mocking package has taken the connection over, and there is no peer.
    if (this._handle !== this.ssl.handle || Object.hasOwn(this.ssl.handle, 'connect')) return;
    // The handshake needs its answers even if the program has paused the socket.
    this._handle?.readStart();
    this.ssl.connect({
      secureContext: this._context,
      servername: servername || '',
      protocols: protocolNames(ALPNProtocols),
      session: ArrayBuffer.isView(session) ? session : undefined,
      requiresTrust: Boolean(this._admit) && this._rejectUnauthorized,
    });
  },

  _onHello(hello) {
    this.servername = hello.servername;
    if (isUsable(this)) require('internal/tls/hello').answerHello(this, hello);
  },

  _onNewSession(id, session) {
    let isStored = false;
    const onStored = () => {
      if (isStored) return;
      isStored = true;
      if (--this._unstoredSessions === 0 && this._secureEstablished) this._onEstablished();
    };
    this._unstoredSessions++;
    if (!this.server?.emit('newSession', id, session, onStored)) onStored();
  },

  _onEstablished() {
    const {
      ssl,
      _tlsOptions: { isServer, servername, requestOCSP },
    } = this;
    this._secureEstablished = true;
    if (!ssl || this._unstoredSessions > 0) return;
    this.alpnProtocol = ssl.protocol() ?? false;
    if (!isServer) this.servername = servername || false;
    let announce;
    try {
      if (requestOCSP && !isServer) this.emit('OCSPResponse', ssl.ocspResponse() ?? null);
      if (!this.destroyed) announce = this._admit?.(ssl);
    } catch (cause) {
      // A check that did not finish has not accepted the peer.
      this.destroy();
      throw cause;
    }
    if (this.destroyed) return;
    // What has been written so far stays here until the listeners have had their chance to refuse the peer too.
    try {
      announce?.();
      this.emit('secure');
    } finally {
      if (!this.destroyed) ssl.open();
    }
  },

  /** A write that waits for the handshake fails with it. */
  _onFailure(cause) {
    const isWriting = !this._secureEstablished && this.writableLength > 0;
    this.destroy(isWriting ? errnoError(internalBinding('net').EPROTO, 'write', cause.message) : cause);
  },

  _onTicket() {
    if (this.listenerCount('session') > 0) this.emit('session', this.getSession());
  },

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

  _closeLower(done) {
    const raw = this._parent;
    if (raw instanceof net.Socket && !raw.destroyed) raw.once('close', () => done());
    else setImmediate(done);
    raw?.destroy?.();
  },

  _destroy(cause, callback) {
    if (!this._handle) this._parent?.destroy?.();
    net.Socket.prototype._destroy.call(this, cause, callback);
    // The session can still be asked about until the close is reported.
    this.prependOnceListener('close', this._destroySSL);
  },

  _destroySSL() {
    this.ssl = null;
  },

  setServername(name) {
    checkString(name, 'name');
    if (this._tlsOptions.isServer) throw nodeError('ERR_TLS_SNI_FROM_SERVER');
    this._tlsOptions.servername = name;
  },

  setSession(session) {
    const bytes = typeof session === 'string' ? Buffer.from(session, 'latin1') : session;
    if (!ArrayBuffer.isView(bytes)) throw nodeError('ERR_INVALID_ARG_TYPE', 'Session must be a buffer');
    this._tlsOptions.session = bytes;
  },

  setKeyCert(context) {
    this._identity = require('internal/tls/context').contextOf(context);
  },

  setMaxSendFragment(size) {
    checkInt32(size, 'size');
    if (size < 512 || size > 16384 || !this.ssl) return false;
    this.ssl.limitFragments(size);
    return true;
  },

  getPeerCertificate(detailed) {
    if (!this.ssl) return null;
    const { describeCertificate, describeChain } = require('internal/tls/certificate');
    const chain = this.ssl.peerCertificates(Boolean(detailed));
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
    return this.ssl && (this.ssl.isTls12() ? 'TLSv1.2' : 'TLSv1.3');
  },

  getSession() {
    return this.ssl && this.ssl.save();
  },

  getFinished() {
    return this.ssl && this.ssl.finished(Boolean(this._tlsOptions.isServer));
  },

  getPeerFinished() {
    return this.ssl && this.ssl.finished(!this._tlsOptions.isServer);
  },

  getTLSTicket() {
    if (this.ssl && this._secureEstablished && !this._tlsOptions.isServer) throw notBuilt("A client's getTLSTicket");
    return this.ssl && undefined;
  },

  resetAndDestroy() {
    throw nodeError('ERR_INVALID_HANDLE_TYPE');
  },

  enableTrace() {
    throw notBuilt('Tracing TLS packets');
  },

  isSessionReused() {
    return this.ssl && this.ssl.isResumed();
  },

  exportKeyingMaterial(length, label, context) {
    checkUint32(length, 'length', 1);
    checkString(label, 'label');
    if (context !== undefined && !ArrayBuffer.isView(context)) {
      throw invalidArgType('context', ['Buffer', 'TypedArray', 'DataView'], context);
    }
    if (this._secureEstablished && this.ssl) return this.ssl.exportKeyingMaterial(length, label, context);
    throw nodeError('ERR_TLS_INVALID_STATE');
  },

  /** TLS 1.3 has no renegotiation, and rustls does not do it for TLS 1.2. */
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
});

module.exports = { TLSSocket: TLSSocketClass, checkCallbacks };
