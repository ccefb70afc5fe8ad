const { errnoError, errnoMessage, errnoName, errnoTable, outOfRange } = internalBinding('errors');
const { checkNumber, checkOneOf } = internalBinding('validate');

/** @param {number} errno */
function checkErrno(errno) {
  checkNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw outOfRange('err', 'a negative integer', errno);
}

/** @param {number} errno */
function getSystemErrorName(errno) {
  checkErrno(errno);
  return errnoName(errno);
}

/** @param {number} errno */
function getSystemErrorMessage(errno) {
  checkErrno(errno);
  return errnoMessage(errno);
}

/** @returns {Map<number, [string, string]>} */
function getSystemErrorMap() {
  return new Map(errnoTable().map(([errno, name, message]) => [errno, [name, message]]));
}

/** @param {string} signalCode */
function convertProcessSignalToExitCode(signalCode) {
  const { signals } = internalBinding('os').constants;
  checkOneOf(signalCode, 'signalCode', Object.keys(signals));
  return 128 + signals[signalCode];
}

/** @param {number} errno @param {string} syscall @param {string} [detail] */
function _errnoException(errno, syscall, detail) {
  checkErrno(errno);
  return errnoError(errno, syscall, detail || undefined);
}

/**
 * @param {number} errno @param {string} syscall @param {string} address @param {number} [port] @param {string} [local]
 */
function _exceptionWithHostPort(errno, syscall, address, port, local) {
  const place = port ? `${address}:${port}` : address;
  const error = _errnoException(errno, syscall, local ? `${place} - Local (${local})` : place);
  return Object.assign(error, port ? { address, port } : { address });
}

module.exports = {
  getSystemErrorName,
  getSystemErrorMessage,
  getSystemErrorMap,
  convertProcessSignalToExitCode,
  _errnoException,
  _exceptionWithHostPort,
};
