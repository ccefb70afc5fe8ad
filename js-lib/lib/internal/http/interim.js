// The 1xx responses that a server can send before its real one.

const { STATUS_CODES } = require('internal/http/status-codes');

const { listHeaders, validateHeaderName, validateHeaderValue } = internalBinding('http');
const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkInteger, checkObject } = internalBinding('validate');

/** A URI in angle brackets, then any number of `; name` or `; name=value`. */
const LINK = /^<[^>]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^;"]*"|[^;"\s]*))?)*$/;

/** @param {number} status @param {object} [headers] in any of the forms that `writeHead` takes */
function composeInterim(status, headers) {
  checkInteger(status, 'statusCode', 100, 199);
  if (status === 101) throw nodeError('ERR_HTTP_INVALID_STATUS_CODE', status);
  const lines = listHeaders(headers ?? []).map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return `${name}: ${value}\r\n`;
  });
  return `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n${lines.join('')}\r\n`;
}

/**
 * The headers of a 103 response, or `undefined` if there is no link to hint at.
 * @param {Record<string, string | string[]>} hints
 */
function hintHeaders(hints) {
  const { link, ...others } = checkObject(hints, 'hints');
  const links = [link ?? []].flat();
  for (const value of links) {
    if (typeof value === 'string' && LINK.test(value)) continue;
    const expected = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';
    throw invalidArgValue('hints', value, expected);
  }
  return links.length > 0 ? { Link: links.join(', '), ...others } : undefined;
}

module.exports = { composeInterim, hintHeaders };
