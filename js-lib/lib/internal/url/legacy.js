// `url.parse` and `url.format`, which predate the URL standard and accept almost anything.

const { invalidArgType, nodeError } = internalBinding('errors');
const { URL, domainToUnicode, toPunycode } = internalBinding('url');
const { checkObject, checkString } = internalBinding('validate');

/** Schemes whose URLs always have `//` and a host. */
const SLASHED = /^(?:https?|ftp|gopher|file|wss?):?$/;
/** A path and query with nothing to escape or interpret. */
const PLAIN_PATH = /^(?![^?]*@)(\/\/?(?!\/)[^?#\s]*)(\?[^#\s]*)?$/;
const OUTER_SPACE = /^[\0- \xa0\ufeff]+|[\0- \xa0\ufeff]+$/g;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const FORBIDDEN_IN_HOST = /[\0\t\n\r #%/:<>?@[\\\]^|]/;

/** @type {Set<string>} */
const warned = new Set();

/** @param {string} code @param {string} message */
function warnOnce(code, message) {
  if (!warned.has(code)) process.emitWarning(message, 'DeprecationWarning', code);
  warned.add(code);
}

/** @param {string} character */
function percentEncode(character) {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** @this {Url} */
function Url() {
  this.protocol = null;
  this.slashes = null;
  this.auth = null;
  this.host = null;
  this.port = null;
  this.hostname = null;
  this.hash = null;
  this.search = null;
  this.query = null;
  this.pathname = null;
  this.path = null;
  this.href = null;
}

/**
 * Fills in the credentials, host and port from the start of `text`, and returns what is left.
 * @param {Url} url @param {string} text
 * @param {string} input The whole URL, for messages.
 */
function takeAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [, host, leftover] = /^([^ "%';<>\\^`{|}]*)([^]*)$/.exec(authority.slice(at + 1)) ?? [];
  let rest = leftover + text.slice(end);
  url.host = host;
  url.parseHost();

  let name = url.hostname ?? '';
  const isIPv6 = name.startsWith('[') && name.endsWith(']');
  const colon = isIPv6 ? -1 : name.indexOf(':');
  if (colon >= 0) {
    warnOnce('DEP0170', `The URL ${input} is invalid. Future versions of Node.js will throw an error.`);
    rest = `/${name.slice(colon)}${rest}`;
    name = name.slice(0, colon);
  }
  name = name.length > 255 ? '' : name.toLowerCase();
  if (name !== '') {
    if (!isIPv6) name = toPunycode(name);
    if (name === '' || FORBIDDEN_IN_HOST.test(isIPv6 ? name.replace(/[[\]:]/g, '') : name)) {
      throw Object.assign(nodeError('ERR_INVALID_URL'), { input });
    }
  }
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = isIPv6 ? name.slice(1, -1) : name;
  return isIPv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

/** @param {Url} url @param {string | undefined} search @param {boolean | undefined} parseQuery */
function setSearch(url, search, parseQuery) {
  url.search = search ?? null;
  const query = search?.slice(1) ?? null;
  url.query = parseQuery ? require('querystring').parse(query) : query;
}

/** @param {Url} url */
function authorityOf({ auth, host, hostname, port }) {
  if (!host && !hostname) return '';
  const credentials = auth ? `${require('querystring').escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const name = hostname?.includes(':') && !/^\[.*\]$/.test(hostname) ? `[${hostname}]` : hostname;
  return `${credentials}${name}${port ? `:${port}` : ''}`;
}

/** @param {string} mark @param {string | null | undefined} text */
function prefixed(mark, text) {
  return !text || text[0] === mark ? text || '' : mark + text;
}

/** @type {Class<Url, []>} */
const UrlClass = require('internal/shared/inherit')(Url, undefined, {
  parse(input, parseQuery, slashesDenoteHost) {
    let rest = checkString(input, 'url').replace(OUTER_SPACE, '');
    if (rest.includes('\\')) rest = rest.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));
    const plain = slashesDenoteHost ? null : PLAIN_PATH.exec(rest);
    if (plain !== null) {
      setSearch(this, plain[2], parseQuery);
      this.pathname = plain[1];
      this.path = this.href = rest;
      return this;
    }

    const scheme = /^[a-z0-9.+-]+:/i.exec(rest)?.[0] ?? '';
    if (scheme) this.protocol = scheme.toLowerCase();
    rest = rest.slice(scheme.length);
    if (this.protocol !== 'javascript:') {
      const hasSlashes = rest.startsWith('//') && (slashesDenoteHost || scheme || /^\/\/[^@/]+@[^@/]+/.test(rest));
      if (hasSlashes) this.slashes = true;
      if (hasSlashes || (scheme && !SLASHED.test(scheme)))
        rest = takeAuthority(this, rest.slice(hasSlashes ? 2 : 0), input);
      rest = rest.replace(UNSAFE, percentEncode);
    }

    const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(rest) ?? [];
    this.hash = hash ?? null;
    setSearch(this, search, parseQuery);
    this.pathname = pathname || (this.hostname && SLASHED.test(this.protocol ?? '') ? '/' : null);
    this.path = (this.pathname ?? '') + (search ?? '') || null;
    this.href = this.format();
    return this;
  },

  parseHost() {
    const [, name, port] = /^([^]*?)(?::(\d*))?$/.exec(`${this.host}`) ?? [];
    if (port) this.port = port;
    if (name) this.hostname = name;
  },

  format() {
    const protocol = !this.protocol || this.protocol.endsWith(':') ? this.protocol || '' : `${this.protocol}:`;
    const query =
      typeof this.query === 'object' && this.query !== null ? require('querystring').stringify(this.query) : '';
    const search = prefixed('?', this.search || (query && `?${query}`)).replaceAll('#', '%23');
    let authority = authorityOf(this);
    let pathname = `${this.pathname || ''}`.replace(/[#?]/g, percentEncode);
    if (this.slashes || (authority && SLASHED.test(protocol))) {
      authority = `//${authority}`;
      pathname = prefixed('/', pathname);
    } else if (protocol === 'file:') {
      authority = '//';
    }
    return protocol + authority + pathname + search + prefixed('#', this.hash);
  },

  resolveObject(relative) {
    const reference = typeof relative === 'string' ? toUrl(relative, false, true) : relative;
    const result = require('internal/url/resolve').resolveParts(Object.assign(new UrlClass(), this), reference);
    result.path = (result.pathname ?? '') + (result.search ?? '') || null;
    result.href = result.format();
    return result;
  },

  resolve(relative) {
    return this.resolveObject(toUrl(relative, false, true)).format();
  },
});

/** @type {(url: string | Url, parseQuery?: boolean, slashesDenoteHost?: boolean) => Url} */
function toUrl(url, parseQuery, slashesDenoteHost) {
  return url instanceof UrlClass ? url : new UrlClass().parse(checkString(url, 'url'), parseQuery, slashesDenoteHost);
}

let hasCheckedCaller = false;

/** @type {typeof toUrl} */
function parse(url, parseQuery, slashesDenoteHost) {
  if (!hasCheckedCaller) {
    hasCheckedCaller = true;
    // What a dependency calls is not for its user to fix.
    if (!internalBinding('util').callerPosition()?.[0].includes('/node_modules/')) {
      const message =
        '`url.parse()` behavior is not standardized and prone to errors that have security implications. ' +
        'Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.';
      warnOnce('DEP0169', message);
    }
  }
  return toUrl(url, parseQuery, slashesDenoteHost);
}

/**
 * @param {URL} original
 * @param {{ auth?: unknown, fragment?: unknown, search?: unknown, unicode?: unknown }} [options]
 */
function formatStandard(original, options) {
  const { auth, fragment, search, unicode } = options ? checkObject(options, 'options') : {};
  const url = new URL(original.href);
  if (!(auth ?? true)) url.username = url.password = '';
  if (!(fragment ?? true)) url.hash = '';
  if (!(search ?? true)) url.search = '';
  if (!unicode || url.hostname === '') return url.href;
  return url.href.replace(/^([^/]*\/\/(?:[^/@]*@)?)[^/?#:[]+/, (_, start) => start + domainToUnicode(url.hostname));
}

/** @param {Url | URL | string} url @param {object} [options] */
function format(url, options) {
  if (typeof url === 'string') return toUrl(url).format();
  if (typeof url !== 'object' || url === null) throw invalidArgType('urlObject', ['Object', 'string'], url);
  return url instanceof URL ? formatStandard(url, options) : UrlClass.prototype.format.call(url);
}

/** @type {(source: string | Url, relative: string | Url) => string} */
function resolve(source, relative) {
  return toUrl(source, false, true).resolve(relative);
}

/** @type {(source: string | Url, relative: string | Url) => string | Url} */
function resolveObject(source, relative) {
  return source ? toUrl(source, false, true).resolveObject(relative) : relative;
}

module.exports = { Url: UrlClass, parse, format, resolve, resolveObject, SLASHED };
