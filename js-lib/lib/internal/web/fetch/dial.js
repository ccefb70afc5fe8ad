// Opening the socket of a connection, directly or through a proxy that the environment names.
const { flag } = internalBinding('process');

const usesProxyFromStart = flag('--use-env-proxy') ?? process.env.NODE_USE_ENV_PROXY === '1';

/** @param {URL} url */
function addressOf(url) {
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || (url.protocol === 'http:' ? 80 : 443)),
  };
}

/**
 * The proxy of the global agent, which `--use-env-proxy` and `http.setGlobalProxyFromEnv` set for `fetch` too.
 * @param {URL} url
 */
function proxyFor(url) {
  if (!usesProxyFromStart && !require.loaded('internal/http/proxy')) return undefined;
  const proxy = (url.protocol === 'http:' ? require('http') : require('https')).globalAgent._proxy;
  return proxy?.serves(addressOf(url)) ? proxy : undefined;
}

/** @param {URL} url @param {Net.Socket} [tunnel] reaches the server already @returns {Net.Socket} */
function dial(url, tunnel) {
  const net = require('net');
  const address = addressOf(url);
  if (url.protocol === 'http:') return tunnel ?? net.connect(address);
  const servername = net.isIP(address.host) ? undefined : address.host;
  return require('tls').connect({ ...address, socket: tunnel, servername, ALPNProtocols: ['http/1.1'] });
}

module.exports = { addressOf, dial, proxyFor };
