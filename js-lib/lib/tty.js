const { descriptorKind } = internalBinding('net');

/** @param {number} fd */
function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && descriptorKind(fd) === 'TTY';
}

module.exports = lazy.values({ isatty }, 'internal/tty', ['ReadStream', 'WriteStream']);
