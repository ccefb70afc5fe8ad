// A server's answer to a client's hello. The program may be asked for a session, a certificate and an OCSP response, in
// that order, and may take its time over each.

const { protocolNames } = require('internal/tls/alpn');
const { ticketKeysOf } = require('internal/tls/context');

const binding = internalBinding('tls');
const { nodeError } = internalBinding('errors');

/**
 * A callback for the program, which passes its result to `next` unless the socket has failed.
 * @template T @param {Tls.Socket} socket @param {(result?: T) => void} next
 * @returns {(cause?: Error | null, result?: T) => void}
 */
function answer(socket, next) {
  let isAnswered = false;
  return (cause, result) => {
    if (isAnswered) return void socket.destroy(nodeError('ERR_MULTIPLE_CALLBACK'));
    isAnswered = true;
    if (cause) socket.destroy(cause);
    else if (!socket.destroyed) next(result ?? undefined);
  };
}

/**
 * The application protocols that the server will accept from those offered.
 * @param {Tls.Socket} socket @param {Buffer[]} [offered]
 */
function acceptableProtocols(socket, offered) {
  const { ALPNCallback, ALPNProtocols } = socket._tlsOptions;
  if (!ALPNCallback || !offered) return protocolNames(ALPNProtocols);
  const protocols = offered.map(String);
  const chosen = ALPNCallback.call(socket, { servername: socket.servername, protocols });
  // No client can offer the empty name, so this refuses the connection.
  if (chosen === undefined) return [Buffer.alloc(0)];
  if (protocols.includes(chosen)) return [offered[protocols.indexOf(chosen)]];
  socket.destroy(nodeError('ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', chosen, protocols.join(', ')));
  return [];
}

/** @param {Tls.Socket} socket @param {Tls.Hello} hello */
function answerHello(socket, { servername, sessionId, protocols, wantsOcsp }) {
  const { server, _context: context } = socket;
  const { SNICallback } = socket._tlsOptions;
  /** @type {Buffer | undefined} */
  let session;

  /** @param {Buffer} [found] */
  function chooseIdentity(found) {
    session = found;
    if (servername && SNICallback) SNICallback.call(socket, servername, answer(socket, staple));
    else staple();
  }

  /** @param {Partial<Tls.SecureContext & Tls.Context>} [chosen] */
  function staple(chosen) {
    const identity = chosen?.context ?? chosen;
    if (identity && !binding.isContext(identity)) return void socket.destroy(new TypeError('Invalid SNI context'));
    if (binding.isContext(identity) && identity.getCertificate()) socket._identity = identity;
    const own = socket._identity ?? context;
    if (!wantsOcsp || !server?.listenerCount('OCSPRequest')) return accept();
    server.emit('OCSPRequest', own.getCertificate(), own.getIssuer(), answer(socket, accept));
  }

  /** @param {Buffer} [ocspResponse] */
  function accept(ocspResponse) {
    const acceptable = acceptableProtocols(socket, protocols);
    if (socket.destroyed) return;
    socket.ssl?.accept({
      secureContext: context,
      identity: socket._identity ?? context,
      protocols: acceptable,
      requestCert: socket._requestCert,
      requireCert: socket._rejectUnauthorized,
      requiresTrust: Boolean(socket._admit) && socket._requestCert && socket._rejectUnauthorized,
      ocspResponse,
      storesSessions: Boolean(server?.listenerCount('newSession')),
      session,
      ticketKeys: context.issuesTickets ? ticketKeysOf(context) : undefined,
      sessionTimeout: context.sessionTimeout,
    });
  }

  if (sessionId && server?.listenerCount('resumeSession'))
    server.emit('resumeSession', sessionId, answer(socket, chooseIdentity));
  else chooseIdentity();
}

module.exports = { answerHello };
