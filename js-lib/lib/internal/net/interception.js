// Mocking packages such as nock and msw take over a socket through Node's private members: they assign `_writeGeneric`,
// and replace methods of its handle. This file gives such a socket what they look for, and no other socket pays for it.
const { errnoError } = internalBinding('errors');

/**
 * @typedef {{ verifyError?(): NodeError | null | undefined, getALPNNegotiatedProtocol?(): string | false }} Secure
 * @typedef {Net.Stream & Secure} Handle
 * @typedef {(isList: boolean, data: unknown, encoding: string, callback: Done) => void} WriteGeneric
 */

/** Sends every write of `socket` to `write`. @param {Net.Socket} socket @param {WriteGeneric} write */
function interceptWrites(socket, write) {
  Object.defineProperty(socket, '_writeGeneric', { value: write, writable: true, configurable: true });
  socket._write = (chunk, encoding, callback) => socket._writeGeneric(false, chunk, encoding, callback);
  socket._writev = (chunks, callback) => socket._writeGeneric(true, chunks, '', callback);
  if ('encrypted' in socket) socket.once('secure', announceSecure);
}

/**
 * Gives a replaced `connect` the request that Node would.
 * @param {Function} connect @param {(error: NodeError | null) => void} settle @param {...unknown} target
 */
function connectThrough(connect, settle, ...target) {
  connect(
    { oncomplete: (/** @type {number} */ status) => settle(status ? errnoError(status, 'connect') : null) },
    ...target,
  );
}

/** The package has ended a handshake that was never ours. @this {Tls.Socket} */
function announceSecure() {
  if (!this.secureConnecting) return;
  const handle = /** @type {Handle | null} */ (this._handle);
  const fault = handle?.verifyError?.();
  Object.assign(this, {
    secureConnecting: false,
    _secureEstablished: true,
    authorized: !fault,
    authorizationError: fault?.code ?? null,
  });
  this.alpnProtocol = handle?.getALPNNegotiatedProtocol?.() ?? false;
  this.emit('secureConnect');
}

/** @param {Tls.Socket} socket @param {Tls.Session} ssl */
function equipSecureHandle(socket, ssl) {
  Object.assign(ssl.handle, {
    getALPNNegotiatedProtocol: () => ssl.protocol() ?? false,
    verifyError: () => ssl.verifyError(),
    onhandshakedone: () => socket.emit('secure'),
    onnewsession: (/** @type {unknown} */ _, /** @type {Buffer} */ session) => socket.emit('session', session),
  });
}

module.exports = { connectThrough, equipSecureHandle, interceptWrites };
