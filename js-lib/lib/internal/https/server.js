const { Server: TlsServer } = require('internal/tls/server');
const { serveHttp, serverArguments, serverMembers } = require('internal/http/server');
const inherit = require('internal/shared/inherit');

/** @this {Http.Server} @param {Error} error @param {Http.Socket} socket */
function onHandshakeError(error, socket) {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

/**
 * @this {Http.Server} @param {Http.ServerOptions | Function} [optionsOrListener]
 * @param {Function} [listener]
 */
function Server(optionsOrListener, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [optionsOrListener, listener]);
  const [options, requestListener] = serverArguments(optionsOrListener, listener);
  const ALPNProtocols = options.ALPNProtocols ?? (options.ALPNCallback ? undefined : ['http/1.1']);
  Reflect.apply(TlsServer, this, [{ noDelay: true, ...options, ALPNProtocols }]);
  serveHttp(this, 'secureConnection', options, requestListener);
  this.on('tlsClientError', onHandshakeError);
}

module.exports = { Server: inherit(Server, TlsServer, serverMembers(TlsServer)) };
