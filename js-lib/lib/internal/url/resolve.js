// `url.resolve`: RFC 3986 reference resolution, on the loose parts that `url.parse` produces.

const { SLASHED } = require('internal/url/legacy');

/** @param {string} path @param {boolean} mayClimb Whether `..` is kept when there is nothing for it to remove. */
function removeDotSegments(path, mayClimb) {
  const isAbsolute = path.startsWith('/');
  const segments = path.slice(Number(isAbsolute)).split('/');
  const kept = [];
  for (const segment of segments) {
    if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (segment !== '.' && (segment !== '..' || mayClimb)) kept.push(segment);
  }
  const endsInDots = /^\.\.?$/.test(segments[segments.length - 1]);
  if (endsInDots && kept.at(-1) !== '') kept.push('');
  return (isAbsolute ? '/' : '') + kept.join('/');
}

/** @param {string} base @param {string} reference */
function mergePaths(base, reference) {
  return reference.startsWith('/') ? reference : base.slice(0, base.lastIndexOf('/') + 1) + reference;
}

/** @param {Url} url @param {Url} reference */
function switchScheme(url, reference) {
  const slashes = url.slashes;
  Object.assign(url, reference);
  if (!SLASHED.test(reference.protocol ?? '')) return;
  url.slashes ||= slashes;
  if (!url.host && url.protocol !== 'file:') {
    // `http:host/path` has left out the slashes.
    const [, host, path] = /^\/*([^/]*)\/?([^]*)$/.exec(url.pathname ?? '') ?? [];
    Object.assign(url, { host, hostname: host, pathname: `/${path}` });
  }
  url.host ||= '';
}

/**
 * For schemes such as `mailto:`, what was parsed as the host is really the first segment of the path.
 * @param {Url} url
 * @param {Url} reference
 */
function resolveRootless(url, reference) {
  const hasOwnHost = Boolean(reference.protocol);
  const wanted = (hasOwnHost ? (reference.host ?? '') : '') + (reference.pathname ?? '');
  const namesHost = hasOwnHost ? false : Boolean(reference.host);
  if (wanted === '' && !namesHost) return;
  const isRooted = wanted.startsWith('/') || (!url.host && url.pathname?.startsWith('/'));
  const path = removeDotSegments(mergePaths((url.host ?? '') + (url.pathname ?? ''), wanted), false);
  const [, first = '', rest] = /^([^/]*)([^]*)$/.exec(isRooted && !path.startsWith('/') ? `/${path}` : path) ?? [];
  if (hasOwnHost && reference.host) url.auth = reference.auth;
  const at = first.indexOf('@');
  if (at > 0) url.auth = first.slice(0, at);
  url.host = url.hostname = at > 0 ? first.slice(at + 1) : first;
  url.port = null;
  url.pathname = rest || null;
}

/** @param {Url} url @param {Url} reference */
function resolveHierarchical(url, reference) {
  const hasAuthority = Boolean(reference.host) || (reference.host === '' && reference.pathname?.startsWith('/'));
  if (hasAuthority) {
    if (reference.host !== url.host) url.auth = null;
    Object.assign(url, { host: reference.host, hostname: reference.hostname, port: reference.port });
  }
  url.auth = reference.auth ?? url.auth;
  const merged =
    hasAuthority || reference.pathname
      ? mergePaths(hasAuthority ? '' : (url.pathname ?? ''), reference.pathname ?? '')
      : url.pathname;
  const isRooted = Boolean(url.host) || Boolean(url.pathname?.startsWith('/')) || Boolean(merged?.startsWith('/'));
  const path = removeDotSegments(merged ?? '', !isRooted);
  const needsSlash = isRooted && merged && !path.startsWith('/');
  url.pathname = (needsSlash ? `/${path}` : path) || null;
}

/** Changes `url` into what `reference` means from there. @param {Url} url @param {Url} reference @returns {Url} */
function resolveParts(url, reference) {
  url.hash = reference.hash;
  if (reference.href === '') return url;
  if (reference.slashes && !reference.protocol) {
    Object.assign(url, { ...reference, protocol: url.protocol });
    if (SLASHED.test(url.protocol ?? '') && url.hostname) url.pathname ||= '/';
    return url;
  }
  if (reference.protocol && reference.protocol !== url.protocol) {
    switchScheme(url, reference);
    return url;
  }
  if (url.protocol && !SLASHED.test(url.protocol)) resolveRootless(url, reference);
  else resolveHierarchical(url, reference);
  const { host, pathname, search, query } = reference;
  if (host || pathname || search != null) Object.assign(url, { search, query });
  url.slashes ||= reference.slashes;
  return url;
}

module.exports = { resolveParts };
