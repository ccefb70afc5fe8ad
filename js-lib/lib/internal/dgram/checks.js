const { nodeError } = internalBinding('errors');

/** The native socket, unless it has been closed. @param {Dgram.Socket} socket */
function running(socket) {
  if (!socket._native) throw nodeError('ERR_SOCKET_DGRAM_NOT_RUNNING');
  return socket._native;
}

module.exports = { running };
