const { coded, errnoTable, error } = internalBinding('errors');

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true, configurable: true });

/**
 * An operation's own refusal, worded as if a system call had failed.
 * @param {string} code
 * @param {string} summary
 * @param {{ syscall: string, code: string, message: string, path: string }} failure
 */
function refusal(code, summary, failure) {
  const { syscall, message, path } = failure;
  const errno = -errnoTable().find(([, name]) => name === failure.code)[0];
  const refused = coded(SystemError, code, `${summary}: ${syscall} returned ${failure.code} (${message}) ${path}`);
  return Object.assign(refused, { info: { ...failure, errno }, errno, syscall, path });
}

/**
 * @param {string} syscall
 * @param {string} path
 * @param {string} message
 */
function isDirectory(syscall, path, message) {
  return refusal('ERR_FS_EISDIR', 'Path is a directory', { code: 'EISDIR', message, path, syscall });
}

/** @param {string} method */
function notImplemented(method) {
  return error('ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);
}

module.exports = { isDirectory, notImplemented, refusal };
