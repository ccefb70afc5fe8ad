// The causes of a failed fetch. Programs tell them apart by the names and codes that Node gives them.

/** @param {string} name @param {string} code @returns {(message: string, fields?: object) => Error} */
function kind(name, code) {
  const { [name]: Failure } = { [name]: class extends Error {} };
  Object.defineProperty(Failure.prototype, 'name', { value: name, writable: true, configurable: true });
  return (message, fields) => Object.assign(new Failure(message), { code }, fields);
}

module.exports = {
  bodyTimeout: kind('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT'),
  connectTimeout: kind('ConnectTimeoutError', 'UND_ERR_CONNECT_TIMEOUT'),
  headersOverflow: kind('HeadersOverflowError', 'UND_ERR_HEADERS_OVERFLOW'),
  headersTimeout: kind('HeadersTimeoutError', 'UND_ERR_HEADERS_TIMEOUT'),
  invalidArgument: kind('InvalidArgumentError', 'UND_ERR_INVALID_ARG'),
  notSupported: kind('NotSupportedError', 'UND_ERR_NOT_SUPPORTED'),
  parser: kind('HTTPParserError', 'HPE_INVALID'),
  requestLength: kind('RequestContentLengthMismatchError', 'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH'),
  responseLength: kind('ResponseContentLengthMismatchError', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'),
  socket: kind('SocketError', 'UND_ERR_SOCKET'),
};
