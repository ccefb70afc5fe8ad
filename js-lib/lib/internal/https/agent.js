// https.Agent: an http.Agent whose sockets are TLS, and which remembers a session for each kind of them.

const tls = require('tls');
const { Agent: HttpAgent } = require('internal/http/agent');
const inherit = require('internal/shared/inherit');

/** Requests that differ in any of these must not share a socket or a session. */
const DISTINGUISHING_OPTIONS = [
  'ca', 'cert', 'clientCertEngine', 'ciphers', 'key', 'pfx', 'rejectUnauthorized', 'servername', 'minVersion',
  'maxVersion', 'secureProtocol', 'crl', 'honorCipherOrder', 'ecdhCurve', 'dhparam', 'secureOptions',
  'sessionIdContext', 'sigalgs', 'privateKeyIdentifier', 'privateKeyEngine',
];

/**
 * @this {any}
 * @param {Http.AgentOptions} [options]
 * @returns {any}
 */
function Agent(options) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
  HttpAgent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
  this.maxCachedSessions = options?.maxCachedSessions ?? 100;
  this._sessions = new Map();
}

/**
 * An option as part of a socket's name.
 * @param {any} value
 * @returns {string}
 */
function spell(value) {
  return Array.isArray(value) ? value.map(spell).join() : String(value?.pem ?? value ?? '');
}

inherit(Agent, HttpAgent, {
  /** @param {...any} args options, or a port and perhaps a host followed by options */
  createConnection(...args) {
    const options = { ...args.find((argument) => typeof argument === 'object' && argument !== null) };
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const name = options._agentKey;
    if (!name) return tls.connect(options);
    const socket = tls.connect({ session: this._getSession(name), ...options });
    socket.on('session', (/** @type {Buffer} */ session) => this._cacheSession(name, session));
    socket.once('close', (/** @type {boolean} */ hadError) => hadError && this._evictSession(name));
    return socket;
  },

  /** @param {Http.RequestOptions} [options] */
  getName(options = {}) {
    const isImplied = (/** @type {string} */ name) => name === 'servername' && options.servername === options.host;
    const parts = DISTINGUISHING_OPTIONS.map((name) =>
      options[name] === undefined || isImplied(name) ? '' : spell(options[name]),
    );
    return `${HttpAgent.prototype.getName.call(this, options)}:${parts.join(':')}`;
  },

  /** @param {string} name */
  _getSession(name) {
    return this._sessions.get(name);
  },

  /**
   * @param {string} name
   * @param {Buffer} session
   */
  _cacheSession(name, session) {
    this._sessions.set(name, session);
    if (this._sessions.size > this.maxCachedSessions) this._evictSession(this._sessions.keys().next().value);
  },

  /** @param {string} name */
  _evictSession(name) {
    this._sessions.delete(name);
  },
});

module.exports = { Agent };
