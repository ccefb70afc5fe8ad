// The form that Node calls a SystemError: a failed call, described in `info`, under a code of the catalogue.
const { errnoMessage, errnoName, nodeErrorAs } = internalBinding('errors');

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true, configurable: true });

/** @param {`ERR_${string}`} code @param {number} errno @param {string} syscall */
function systemError(code, errno, syscall) {
  const info = { errno, code: errnoName(errno), message: errnoMessage(errno), syscall };
  const lead = code === 'ERR_SYSTEM_ERROR' ? 'A system error occurred: ' : '';
  const failure = nodeErrorAs(SystemError, code, `${lead}${syscall} returned ${info.code} (${info.message})`);
  return Object.assign(failure, { info, errno, syscall });
}

module.exports = { SystemError, systemError };
