// Proxies named by the environment. Plain requests are sent to the proxy whole, and TLS goes through a tunnel.

const net = require('net');

const { nodeError } = internalBinding('errors');
const { checkObject } = internalBinding('validate');

/** More than this is not the answer to a CONNECT. */
const LONGEST_ANSWER = 64 * 1024;

/** @param {string} host */
function bracketed(host) {
  return net.isIPv6(host) ? `[${host}]` : host;
}

/** Whether an entry of NO_PROXY covers a host. @param {string} entry @param {string} host @param {unknown} port */
function exempts(entry, host, port) {
  if (entry === '*' || entry === host || entry === `${bracketed(host)}:${port}`) return true;
  const domain = /^\*?\.(.+)/.exec(entry)?.[1];
  if (domain) return host.endsWith(`.${domain}`) || (entry[0] === '.' && host === domain);
  const range = entry.split('-');
  if (range.length !== 2 || ![host, ...range].every(net.isIPv4)) return false;
  const [low, high, own] = [...range, host].map(internalBinding('net').ipToNumber);
  return low <= own && own <= high;
}

class Proxy {
  #url;
  #exemptions;
  #headers;

  /** @param {URL} url @param {string} exemptions */
  constructor(url, exemptions) {
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    this.#url = url;
    this.#exemptions = exemptions
      .toLowerCase()
      .split(',')
      .map((entry) => entry.trim());
    this.#headers =
      credentials === ':' ? [] : [['proxy-authorization', `Basic ${Buffer.from(credentials).toString('base64')}`]];
  }

  /** @param {Http.RequestOptions} options */
  serves({ host, port, socketPath }) {
    return !socketPath && !this.#exemptions.some((entry) => exempts(entry, (host ?? 'localhost').toLowerCase(), port));
  }

  /** @returns {Net.Socket} */
  connect() {
    const isSecure = this.#url.protocol === 'https:';
    const host = this.#url.hostname.replace(/^\[|\]$/g, '');
    const address = { host, port: Number(this.#url.port) || (isSecure ? 443 : 80) };
    return isSecure
      ? require('tls').connect({ ...address, servername: net.isIP(host) ? '' : host })
      : net.connect(address);
  }

  /**
   * Addresses a plain request to its origin by way of the proxy.
   * @param {Http.Request} req @param {Http.RequestOptions} options
   */
  readdress(req, { port }) {
    if (req.path.startsWith('/'))
      req.path = `http://${bracketed(req.host)}${Number(port) === 80 ? '' : `:${port}`}${req.path}`;
    return [...this.#headers, ['proxy-connection', req.shouldKeepAlive ? 'keep-alive' : 'close']];
  }

  /**
   * Asks the proxy for a tunnel, and calls `done` with what `secure` makes of it.
   * @param {Http.RequestOptions} options @param {(tunnel: Net.Socket) => Net.Socket} secure @param {Function} done
   * @returns {undefined}
   */
  tunnel({ host, port, timeout, keepAlive }, secure, done) {
    const target = `${bracketed(host ?? 'localhost')}:${port}`;
    internalBinding('http').validateHeaderValue('host', target);
    const headers = [...this.#headers, ...(keepAlive ? [['proxy-connection', 'keep-alive']] : []), ['Host', target]];
    const socket = this.connect().setTimeout(timeout ?? 0);
    let answer = '';
    /** @param {string} message */
    const fail = (message, details = {}) =>
      socket.destroy(Object.assign(nodeError('ERR_PROXY_TUNNEL', message), details));
    const listeners = Object.entries({
      error: done,
      end: () => fail('Connection to establish proxy tunnel ended unexpectedly'),
      timeout: () =>
        fail(`Connection to establish proxy tunnel timed out after ${timeout}ms`, { proxyTunnelTimeout: timeout }),
      data: (/** @type {Buffer} */ chunk) => {
        answer += chunk.toString('latin1');
        if (!answer.includes('\r\n\r\n') && answer.length < LONGEST_ANSWER) return;
        const [statusLine] = answer.split('\r\n', 1);
        const statusCode = Number(statusLine.split(' ')[1]);
        if (statusCode !== 200 || !answer.endsWith('\r\n\r\n')) {
          return void fail(`Failed to establish tunnel to ${target} via ${this.#url.origin}: ${statusLine}`, {
            statusCode,
          });
        }
        for (const [event, listener] of listeners) socket.off(event, listener);
        try {
          done(null, secure(socket.setTimeout(0)));
        } catch (cause) {
          socket.destroy();
          done(cause);
        }
      },
    });
    for (const [event, listener] of listeners) socket.on(event, listener);
    socket.write(`CONNECT ${target} HTTP/1.1\r\n${headers.map((header) => `${header.join(': ')}\r\n`).join('')}\r\n`);
  }
}

/**
 * The proxy that `variables` name for a protocol, if any.
 * @param {Http.Environment} variables @param {string} protocol @returns {Http.Proxy | undefined}
 */
function proxyOf(variables, protocol) {
  const read = (/** @type {string} */ name) => variables[name] || variables[name.toUpperCase()] || '';
  const text = read(`${protocol.slice(0, -1)}_proxy`);
  if (!text) return undefined;
  const url = /[\r\n]/.test(text) ? null : URL.parse(text);
  if (!url) throw nodeError('ERR_PROXY_INVALID_CONFIG', `Invalid proxy URL: ${text}`);
  return url.protocol === 'http:' || url.protocol === 'https:' ? new Proxy(url, read('no_proxy')) : undefined;
}

/** Gives a function that puts the global agents back. @param {Http.Environment} [proxyEnv] */
function setGlobalProxyFromEnv(proxyEnv = process.env) {
  checkObject(proxyEnv, 'proxyEnv');
  const modules = [require('http'), require('https')];
  const before = modules.map((one) => one.globalAgent);
  const agents = modules.map(
    ({ Agent }) => new Agent({ ...require('internal/http/agent').globalAgentOptions(), proxyEnv }),
  );
  modules.forEach((one, index) => agents[index]._proxy && (one.globalAgent = agents[index]));
  return () => modules.forEach((one, index) => (one.globalAgent = before[index]));
}

module.exports = { proxyOf, setGlobalProxyFromEnv };
