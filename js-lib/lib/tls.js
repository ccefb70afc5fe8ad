const defaults = require('internal/tls/defaults');

/**
 * @param {Tls.Options | Function} [options]
 * @param {Function} [listener]
 */
function createServer(options, listener) {
  return require('internal/tls/server').Server(options, listener);
}

module.exports = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: defaults.cipherList(),
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: defaults.minVersion(),
  DEFAULT_MAX_VERSION: defaults.maxVersion(),
  createServer,
  get rootCertificates() {
    return require('internal/tls/roots').getCACertificates('bundled');
  },
};

lazy.functions(module.exports, 'internal/tls/algorithms', ['getCiphers']);
lazy.functions(module.exports, 'internal/tls/alpn', ['convertALPNProtocols']);
lazy.functions(module.exports, 'internal/tls/connect', ['connect']);
lazy.functions(module.exports, 'internal/tls/context', ['createSecureContext']);
lazy.functions(module.exports, 'internal/tls/identity', ['checkServerIdentity']);
lazy.functions(module.exports, 'internal/tls/roots', ['getCACertificates', 'setDefaultCACertificates']);
lazy.values(module.exports, 'internal/tls/context', ['SecureContext']);
lazy.values(module.exports, 'internal/tls/server', ['Server']);
lazy.values(module.exports, 'internal/tls/socket', ['TLSSocket']);
