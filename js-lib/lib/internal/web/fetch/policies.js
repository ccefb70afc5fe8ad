// The rules for requests that are redirected or have unusual settings.

const MAX_REDIRECTS = 20;
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const ORIGIN_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

/**
 * The request that follows a redirect. Throws if it must not be made.
 * @param {RequestState} request @param {number} status @param {string} location
 * @param {number} count how many came before
 * @returns {RequestState}
 */
function redirected(request, status, location, count) {
  // The header was read a byte to a character, and servers send UTF-8.
  const url = new URL(Buffer.from(location, 'latin1').toString(), request.url);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw new Error('URL scheme must be a HTTP(S) scheme');
  if (count === MAX_REDIRECTS) throw new Error('redirect count exceeded');
  if (url.username || url.password) throw new Error('cross origin not allowed for request mode "cors"');
  if (status !== 303 && request.body && !request.body.content) throw new Error('a streamed body cannot be sent again');
  const next = { ...request, url, headers: request.headers.copy() };
  if (status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST') {
    next.method = 'GET';
    next.body = null;
    BODY_HEADERS.forEach((name) => next.headers.delete(name));
  }
  if (url.origin !== request.url.origin) ORIGIN_HEADERS.forEach((name) => next.headers.delete(name));
  return next;
}

/** What the `referer` header is to say, if anything. @param {RequestState} request */
function referrerOf({ url, settings }) {
  const source = URL.parse(settings.referrer);
  if (!source || !/^https?:$/.test(source.protocol)) return undefined;
  source.username = source.password = source.hash = '';
  const origin = `${source.origin}/`;
  const full = source.href.length > 4096 ? origin : source.href;
  const isSameOrigin = source.origin === url.origin;
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  const isDowngrade = source.protocol === 'https:' && url.protocol !== 'https:' && !isLocal;
  switch (settings.referrerPolicy) {
    case 'no-referrer':
      return undefined;
    case 'no-referrer-when-downgrade':
      return isDowngrade ? undefined : full;
    case 'same-origin':
      return isSameOrigin ? full : undefined;
    case 'origin':
      return origin;
    case 'strict-origin':
      return isDowngrade ? undefined : origin;
    case 'origin-when-cross-origin':
      return isSameOrigin ? full : origin;
    case 'unsafe-url':
      return full;
    default:
      if (isSameOrigin) return full;
      return isDowngrade ? undefined : origin;
  }
}

/** There is no cache here, but those on the way are told. @param {string} mode @param {HeaderList} headers */
function addCacheHeaders(mode, headers) {
  const add = (/** @type {string} */ name, /** @type {string} */ value) =>
    headers.has(name) || headers.append(name, value);
  if (mode === 'no-cache') add('cache-control', 'max-age=0');
  if (mode !== 'no-store' && mode !== 'reload') return;
  add('pragma', 'no-cache');
  add('cache-control', 'no-cache');
}

/**
 * Whether the bytes have one of the digests, among those of the strongest algorithm named.
 * @param {Uint8Array} bytes @param {string} integrity
 */
function hasIntegrity(bytes, integrity) {
  const claims = Array.from(integrity.matchAll(/(?:^|\s)(sha(?:256|384|512))-([\w+/=-]*)/gi));
  const algorithm = claims
    .map((claim) => claim[1].toLowerCase())
    .sort()
    .at(-1);
  if (!algorithm) return true;
  const digest = require('crypto').hash(algorithm, bytes, 'base64');
  return claims.some(
    (claim) => claim[1].toLowerCase() === algorithm && Buffer.from(claim[2], 'base64').toString('base64') === digest,
  );
}

module.exports = { addCacheHeaders, hasIntegrity, redirected, referrerOf };
