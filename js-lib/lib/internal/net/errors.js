// Errors that name a network address or a failed descriptor call.
const { error, errnoError, errnoMessage, errnoName } = internalBinding('errors');

/**
 * "connect ECONNREFUSED 127.0.0.1:80"
 * @param {number} errno
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @param {string} [suffix]
 * @returns {Error}
 */
function addressError(errno, syscall, address, port, suffix = '') {
  const detail = port ? `${address}:${port}${suffix}` : address && address + suffix;
  return Object.assign(errnoError(errno, syscall, detail), port ? { address, port } : { address });
}

/**
 * "listen EADDRINUSE: address already in use 127.0.0.1:80"
 * @param {number} errno
 * @param {string | null} address
 * @param {number} port -1 for a path
 * @returns {Error}
 */
function listenError(errno, address, port) {
  const code = errnoName(errno);
  const place = port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : '';
  const failure = new Error(`listen ${code}: ${errnoMessage(errno)}${place}`);
  return Object.assign(failure, { code, errno, syscall: 'listen', address }, port ? { port } : null);
}

/**
 * The form that Node calls a SystemError.
 * @param {string} code
 * @param {string} summary
 * @param {number} errno
 * @param {string} syscall
 * @returns {Error}
 */
function systemError(code, summary, errno, syscall) {
  const info = { errno, code: errnoName(errno), message: errnoMessage(errno), syscall };
  const failure = error(code, `${summary}: ${syscall} returned ${info.code} (${info.message})`);
  Object.defineProperty(failure, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(failure, { info, errno, syscall });
}

module.exports = { addressError, listenError, systemError };
