const { errnoTable, nodeError, nodeErrorAs } = internalBinding('errors');

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true, configurable: true });

/**
 * An operation's own refusal, worded as if a system call had failed.
 * @param {`ERR_FS_${string}`} code @param {{ syscall: string, code: string, message: string, path: string }} failure
 */
function refusal(code, failure) {
  const { syscall, message, path } = failure;
  const [number = 0] = errnoTable().find(([, name]) => name === failure.code) ?? [];
  const refused = nodeErrorAs(SystemError, code, `${syscall} returned ${failure.code} (${message}) ${path}`);
  return Object.assign(refused, { info: { ...failure, errno: -number }, errno: -number, syscall, path });
}

/** @param {string} syscall @param {string} path @param {string} message */
function isDirectory(syscall, path, message) {
  return refusal('ERR_FS_EISDIR', { code: 'EISDIR', message, path, syscall });
}

/** @param {string} method */
function notImplemented(method) {
  return nodeError('ERR_METHOD_NOT_IMPLEMENTED', method);
}

module.exports = { isDirectory, notImplemented, refusal };
