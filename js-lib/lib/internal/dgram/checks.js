// The checks around each call of a native UDP socket.
const { error, errnoError } = internalBinding('errors');

/** @param {any} socket @returns {any} the native socket */
function running(socket) {
  if (!socket._native) throw error('ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');
  return socket._native;
}

/** @param {number} status @param {string} syscall */
function throwIfFailed(status, syscall) {
  if (status < 0) throw errnoError(status, syscall);
}

module.exports = { running, throwIfFailed };
