const { checkObject } = internalBinding('validate');

/**
 * The options for `http.request` that `url` stands for, with any properties that a script has added to it.
 * @param {URL} url
 */
function urlToHttpOptions(url) {
  checkObject(url, 'url');
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  /** @type {Record<string, any>} */
  const options = {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ''}${search || ''}`,
    href,
  };
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = { urlToHttpOptions };
