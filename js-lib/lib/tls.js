const defaults = require('internal/tls/defaults');

/** @param {Tls.Options | Function} [options] @param {Function} [listener] @returns {Tls.Server} */
function createServer(options, listener) {
  return new (require('internal/tls/server').Server)(options, listener);
}

const tls = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: defaults.cipherList(),
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: defaults.minVersion(),
  DEFAULT_MAX_VERSION: defaults.maxVersion(),
  createServer,
  /** rustls is built without any. */
  getCertificateCompressionAlgorithms: () => [],
  /** @returns {readonly string[]} */
  get rootCertificates() {
    return require('internal/tls/roots').getCACertificates('bundled');
  },
};

Object.defineProperty(tls, 'rootCertificates', { configurable: false });
lazy.functions(tls, 'internal/tls/algorithms', ['getCiphers']);
lazy.functions(tls, 'internal/tls/alpn', ['convertALPNProtocols']);
lazy.functions(tls, 'internal/tls/connect', ['connect']);
lazy.functions(tls, 'internal/tls/context', ['createSecureContext']);
lazy.functions(tls, 'internal/tls/identity', ['checkServerIdentity']);
lazy.functions(tls, 'internal/tls/roots', ['getCACertificates', 'setDefaultCACertificates']);
lazy.values(tls, 'internal/tls/context', ['SecureContext']);
lazy.values(tls, 'internal/tls/server', ['Server']);
lazy.values(tls, 'internal/tls/socket', ['TLSSocket']);

/**
 * The checker cannot follow `lazy` to files that come back to this one, so what they use of it is spelt out.
 * @typedef {object} Lazy
 * @property {(...args: unknown[]) => Tls.Socket} connect
 * @property {(options?: Tls.Options) => Tls.SecureContext} createSecureContext
 * @property {NonNullable<Tls.Options['checkServerIdentity']>} checkServerIdentity
 */
module.exports = /** @type {typeof tls & Lazy} */ (tls);
