// Opening a listener, for a server of this process or for the workers of a cluster.
const binding = internalBinding('net');

/** Throws Node's error for a failed `listen`. @param {Cluster.Place} place @returns {Net.Acceptor} */
function openListener(place) {
  const { address, port, fd, backlog = 0, options } = place;
  try {
    if (fd !== undefined) return binding.listenFd(fd, backlog);
    if (port < 0) return binding.listenPath(`${address}`, backlog, options?.addedModeBits ?? 0);
    return binding.listenTcp(address ?? '::', port, backlog, Boolean(options?.ipv6Only), Boolean(options?.reusePort));
  } catch (cause) {
    const isAnyAddress = address === null && fd === undefined;
    // This machine has no IPv6.
    if (isAnyAddress && /** @type {NodeError} */ (cause).code !== 'EADDRINUSE')
      return openListener({ ...place, address: '0.0.0.0' });
    throw require('internal/net/errors').listenError(cause, isAnyAddress ? '::' : address, port);
  }
}

module.exports = { openListener };
