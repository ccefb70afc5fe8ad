const { validateHeaderName, validateHeaderValue } = internalBinding('http');
const { invalidArgValue } = internalBinding('errors');
const { checkObject } = internalBinding('validate');

/** A URI in angle brackets, then any number of `; name` or `; name=value`. */
const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^;"\r\n]*"|[^;"\s]*))?)*$/;

/**
 * The whole of a 103 response, or `undefined` if there is no link to hint at.
 * @param {Record<string, string | string[]>} hints
 */
function composeEarlyHints(hints) {
  checkObject(hints, 'hints');
  const { link, ...others } = hints;
  const links = [link ?? []].flat();
  if (links.length === 0) return undefined;
  for (const value of links) {
    if (typeof value === 'string' && LINK.test(value)) continue;
    const expected = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';
    throw invalidArgValue('hints', value, expected);
  }
  const lines = Object.entries({ Link: links.join(', '), ...others }).map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return `${name}: ${value}\r\n`;
  });
  return `HTTP/1.1 103 Early Hints\r\n${lines.join('')}\r\n`;
}

module.exports = { composeEarlyHints };
