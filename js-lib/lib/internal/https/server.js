const tls = require('tls');
const { serveHttp, serverArguments, serverMembers } = require('internal/http/server');
const inherit = require('internal/shared/inherit');

/**
 * @this {Http.Server}
 * @param {Error} error
 * @param {Http.Socket} socket
 */
function onHandshakeError(error, socket) {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

/**
 * @this {any}
 * @param {Tls.Options | Function} [optionsOrListener]
 * @param {Function} [listener]
 * @returns {any}
 */
function Server(optionsOrListener, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [optionsOrListener, listener]);
  const [options, requestListener] = serverArguments(optionsOrListener, listener);
  const ALPNProtocols = options.ALPNProtocols ?? (options.ALPNCallback ? undefined : ['http/1.1']);
  /** @type {Http.Server} */
  const server = this;
  tls.Server.call(server, { noDelay: true, ...options, ALPNProtocols });
  serveHttp(server, 'secureConnection', options, requestListener);
  server.on('tlsClientError', onHandshakeError);
}

inherit(Server, tls.Server, serverMembers(tls.Server));

module.exports = { Server };
