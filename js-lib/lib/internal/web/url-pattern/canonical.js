// Giving pieces of a URL the form that the URL parser would. Each function throws a TypeError for what it would refuse.

const DEFAULT_PORTS = new Map([
  ['http', '80'],
  ['https', '443'],
  ['ws', '80'],
  ['wss', '443'],
  ['ftp', '21'],
  ['file', ''],
]);

/** @param {'username' | 'password' | 'pathname' | 'search' | 'hash'} name @param {string} text */
function through(name, text, base = 'https://example.invalid') {
  const url = new URL(base);
  url[name] = text;
  return url[name];
}

/** @param {string} text */
function hostname(text) {
  const [host] = text.split(/[/\\?#]/, 1);
  if (host === '' || /[:@]/.test(host.replace(/^\[.*\]$/, ''))) throw new TypeError(`Invalid hostname ${text}`);
  return new URL(`https://${host}/`).hostname;
}

/** @param {string} text */
function port(text) {
  const digits = /^\d+/.exec(text.replace(/[\t\r\n]/g, ''));
  if (!digits || Number(digits[0]) > 65535) throw new TypeError(`Invalid port ${text}`);
  return `${Number(digits[0])}`;
}

/** @param {string} text */
function ipv6(text) {
  if (/[^\da-f[\]:]/i.test(text)) throw new TypeError(`Invalid IPv6 address ${text}`);
  return text.toLowerCase();
}

/** @type {Record<string, (text: string) => string>} */
const canonical = {
  protocol: (text) => new URL(`${text}://example.invalid`).protocol.slice(0, -1),
  username: (text) => through('username', text),
  password: (text) => through('password', text),
  hostname,
  ipv6,
  port,
  // A piece that does not start a path must not be given a slash, nor be taken for a dot segment.
  pathname: (text) => (text.startsWith('/') ? through('pathname', text) : through('pathname', `/-${text}`).slice(2)),
  opaquePath: (text) => new URL(`a:-${text}-`).pathname.slice(1).replace(/-$/, ''),
  search: (text) => through('search', `?${text}`, 'a://example.invalid').slice(1),
  hash: (text) => through('hash', `#${text}`).slice(1),
};

module.exports = { DEFAULT_PORTS, canonical };
