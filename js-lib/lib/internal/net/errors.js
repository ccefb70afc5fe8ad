// Errors that name a network address or a failed descriptor call. Each rewords one that a binding has thrown.
const { errnoError, errnoMessage } = internalBinding('errors');

/**
 * "connect ECONNREFUSED 127.0.0.1:80". An error that is not of a system call is left as it is.
 * @param {unknown} cause @param {string} [address] @param {number} [port] @returns {NodeError}
 */
function addressError(cause, address, port, suffix = '') {
  const { errno, syscall } = /** @type {NodeError} */ (cause);
  if (!errno || !syscall) return /** @type {NodeError} */ (cause);
  const detail = port ? `${address}:${port}${suffix}` : address && address + suffix;
  return Object.assign(errnoError(errno, syscall, detail), port ? { address, port } : { address });
}

/**
 * "listen EADDRINUSE: address already in use 127.0.0.1:80"
 * @param {unknown} cause @param {string | null} address @param {number} port -1 for a path
 */
function listenError(cause, address, port) {
  const { code, errno } = /** @type {NodeError} */ (cause);
  if (!errno) return cause;
  const place = port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : '';
  const failure = new Error(`listen ${code}: ${errnoMessage(errno)}${place}`);
  return Object.assign(failure, { code, errno, syscall: 'listen', address }, port ? { port } : null);
}

module.exports = { addressError, listenError };
