// Splitting a pattern that is written as one string into its components.
const { tokenize } = require('internal/web/url-pattern/tokens');

/**
 * @param {string} text
 * @param {(protocol: string) => boolean} isSpecial whether a protocol pattern can match a scheme such as `https`
 */
function splitPattern(text, isSpecial) {
  const tokens = tokenize(text, true);
  const end = tokens.length - 1;
  /** @type {Record<string, string>} */
  const found = {};

  /** @param {number} index @param {string} sign */
  const isSign = (index, sign) => {
    const token = tokens[index];
    if (token?.value !== sign) return false;
    // After a group, a question mark makes it optional.
    if (token.kind === 'modifier') return !['name', 'regexp', 'close', 'asterisk'].includes(tokens[index - 1]?.kind);
    return token.kind === 'char' || token.kind === 'escaped' || token.kind === 'invalid';
  };
  /**
   * The first of `signs` outside braces and the brackets of an IPv6 address, or else `limit`.
   * @param {string} signs @param {number} from
   */
  const find = (signs, from, limit = end) => {
    for (let index = from, braces = 0, brackets = 0; index < limit; index++) {
      const { kind, value } = tokens[index];
      if (kind === 'open') braces++;
      else if (braces > 0) braces -= Number(kind === 'close');
      else if (isSign(index, '[') || isSign(index, ']')) brackets += value === '[' ? 1 : -1;
      else if (signs.includes(value) && isSign(index, value) && (value !== ':' || brackets === 0)) return index;
    }
    return limit;
  };
  const between = (/** @type {number} */ from, /** @type {number} */ to) =>
    text.slice(tokens[from].index, tokens[to].index);
  /**
   * Fills in two components, the second only if a colon is there.
   * @param {string} first @param {string} second @param {number} from @param {number} to
   */
  const divide = (first, second, from, to) => {
    const colon = find(':', from, to);
    found[first] = between(from, colon);
    if (colon < to) found[second] = between(colon + 1, to);
  };

  let position = 0;
  let emptyPath = '';
  const colon = find(':', 0);
  if (colon < end) {
    found.protocol = between(0, colon);
    const hasSlashes = isSign(colon + 1, '/') && isSign(colon + 2, '/');
    if (isSpecial(found.protocol)) emptyPath = '/';
    position = colon + (hasSlashes ? 3 : 1);
    found.hostname = found.port = '';
    if (hasSlashes || emptyPath) {
      const authorityEnd = find('/?#', position);
      const at = find('@', position, authorityEnd);
      if (at < authorityEnd) divide('username', 'password', position, at);
      divide('hostname', 'port', at < authorityEnd ? at + 1 : position, authorityEnd);
      position = authorityEnd;
      if (position === end) return found;
    }
  }
  const pathEnd = find('?#', position);
  const hash = find('#', pathEnd);
  if (colon < end || pathEnd > 0 || pathEnd === end) found.pathname = between(position, pathEnd) || emptyPath;
  if (pathEnd < hash) found.search = between(pathEnd + 1, hash);
  else if (hash < end && found.pathname !== undefined) found.search = '';
  if (hash < end) found.hash = between(hash + 1, end);
  return found;
}

module.exports = { splitPattern };
