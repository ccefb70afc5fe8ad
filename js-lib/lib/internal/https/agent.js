// https.Agent: an http.Agent whose sockets are TLS, and which remembers a session for each kind of them.

const tls = require('tls');
const { Agent: HttpAgent } = require('internal/http/agent');
const inherit = require('internal/shared/inherit');

const { joinOptions } = internalBinding('http');

/** Requests that differ in any of these must not share a socket or a session. */
const DISTINGUISHING_OPTIONS = /** @type {const} */ ([
  'ca', 'cert', 'clientCertEngine', 'ciphers', 'key', 'passphrase', 'pfx', 'rejectUnauthorized', 'servername',
  'minVersion', 'maxVersion', 'secureProtocol', 'crl', 'honorCipherOrder', 'ecdhCurve', 'dhparam', 'secureOptions',
  'sessionIdContext', 'sigalgs', 'privateKeyIdentifier', 'privateKeyEngine', 'secureContext',
  'allowPartialTrustChain', 'ALPNProtocols', 'minDHSize', 'requestOCSP', 'checkServerIdentity',
]);

/** @type {WeakMap<object, number>} */
const objectNumbers = new WeakMap();
let lastNumber = 0;

/** @this {Http.SecureAgent} @param {Http.AgentOptions} [options] */
function Agent(options) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
  HttpAgent.call(this, {
    ...options,
    defaultPort: options?.defaultPort ?? 443,
    protocol: options?.protocol ?? 'https:',
  });
  this.maxCachedSessions = options?.maxCachedSessions ?? 100;
  this._sessionCache = { map: {}, list: [] };
}

/**
 * An option as part of a socket's name. No two values that differ are spelt alike.
 * @param {unknown} value @returns {string}
 */
function spell(value) {
  if (typeof value === 'string') return `s${value.length}:${value}`;
  if (ArrayBuffer.isView(value))
    return spell(Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('latin1'));
  if (Array.isArray(value)) return `a${value.length}:${value.map(spell).join(':')}`;
  if (Object(value) !== value) return String(value ?? '');
  const object = /** @type {{ pem?: unknown, buf?: unknown, passphrase?: unknown }} */ (value);
  if (object.pem ?? object.buf) return spell([object.pem ?? object.buf, object.passphrase]);
  if (!objectNumbers.has(object)) objectNumbers.set(object, ++lastNumber);
  return `o${objectNumbers.get(object)}`;
}

/**
 * A request's own check of the server may give another answer each time, so its socket and session serve no other.
 * @param {Http.Agent} agent @param {Http.RequestOptions} options
 */
function hasOwnCheck(agent, { checkServerIdentity: check }) {
  return Boolean(check) && check !== tls.checkServerIdentity && check !== agent.options.checkServerIdentity;
}

const AgentClass = inherit(Agent, HttpAgent, {
  addRequest(req, target, port, localAddress) {
    let options = target;
    if (typeof target === 'object' && target?.checkServerIdentity && hasOwnCheck(this, { ...target, ...this.options })) {
      options = { ...target, checkServerIdentity: target.checkServerIdentity?.bind(undefined) };
    }
    HttpAgent.prototype.addRequest.call(this, req, options, port, localAddress);
  },

  /** Takes options, or a port and perhaps a host followed by options. */
  createConnection(...args) {
    /** @type {Http.RequestOptions} */
    const options = { ...args.find((argument) => typeof argument === 'object' && argument !== null) };
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const name = hasOwnCheck(this, options) ? undefined : options._agentKey;
    /** @param {Net.Socket} [tunnel] */
    const secure = (tunnel) => {
      const socket = tls.connect({
        session: name && this._getSession(name),
        ...options,
        ...(tunnel && { socket: tunnel }),
      });
      if (!name) return socket;
      socket.on('session', (/** @type {Buffer} */ session) => this._cacheSession(name, session));
      return socket.once('close', (/** @type {boolean} */ hadError) => hadError && this._evictSession(name));
    };
    const done = args.at(-1);
    return this._proxy?.serves(options) && typeof done === 'function'
      ? this._proxy.tunnel(options, secure, done)
      : secure();
  },

  getName(options = {}) {
    const parts = joinOptions(options, DISTINGUISHING_OPTIONS, (value, name) =>
      name === 'servername' && value === options.host ? '' : spell(value),
    );
    // A socket that was opened while verification was off must not outlast that.
    const isUnverified = process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0';
    return `${HttpAgent.prototype.getName.call(this, options)}:${parts}${isUnverified ? ':unverified' : ''}`;
  },

  keepSocketAlive(socket) {
    return !hasOwnCheck(this, socket._pool?.options ?? {}) && HttpAgent.prototype.keepSocketAlive.call(this, socket);
  },

  _getSession(name) {
    return this._sessionCache.map[name];
  },

  _cacheSession(name, session) {
    const { map, list } = this._sessionCache;
    if (!map[name]) list.push(name);
    map[name] = session;
    if (list.length > this.maxCachedSessions) this._evictSession(list[0]);
  },

  _evictSession(name) {
    const { map, list } = this._sessionCache;
    if (map[name]) list.splice(list.indexOf(name), 1);
    delete map[name];
  },
});

module.exports = { Agent: AgentClass };
