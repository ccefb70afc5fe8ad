const { escape, parseQuery, stringifyQuery, unescape, unescapeBuffer } = internalBinding('url');

const DEFAULT_MAX_KEYS = 1000;

/**
 * The function that a script has put in place of our own, if any.
 * @param {unknown} option @param {Function} exported @param {Function} original
 */
function replacement(option, exported, original) {
  const codec = typeof option === 'function' ? option : exported;
  return codec === original ? undefined : codec;
}

/**
 * @param {unknown} query @param {string} [sep] @param {string} [eq]
 * @param {{ maxKeys?: number, decodeURIComponent?: Function }} [options]
 */
function parse(query, sep, eq, options) {
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const decode = replacement(options?.decodeURIComponent, querystring.unescape, unescape);
  return parseQuery(
    typeof query === 'string' ? query : '',
    sep || '&',
    eq || '=',
    maxKeys > 0 ? maxKeys : Infinity,
    decode,
  );
}

/**
 * @param {unknown} object @param {string} [sep] @param {string} [eq]
 * @param {{ encodeURIComponent?: Function }} [options]
 */
function stringify(object, sep, eq, options) {
  if (typeof object !== 'object' || object === null) return '';
  return stringifyQuery(
    object,
    sep || '&',
    eq || '=',
    replacement(options?.encodeURIComponent, querystring.escape, escape),
  );
}

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };

module.exports = querystring;
