// createSecureContext: checks the options, and hands the binding bytes and numbers.

const tls = require('tls');
const { chooseGroups, chooseSchemes, chooseSuites } = require('internal/tls/algorithms');

const binding = internalBinding('tls');
const { invalidArgType, invalidArgValue, notBuilt } = internalBinding('errors');
const { checkInt32, checkString } = internalBinding('validate');

const TICKET_KEY_BYTES = 48;
/** Bits of `secureOptions`. */
const NO_TICKET = 0x4000;
const CIPHER_SERVER_PREFERENCE = 0x400000;

/** Options that need something which rustls does not have. */
const UNSUPPORTED = ['pfx', 'pskCallback', 'clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier'];

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {ArrayBufferView}
 */
function toBytes(value, name) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * An option that takes one piece of PEM text or an array of them.
 * @param {Tls.Options} options
 * @param {string} name
 */
function pemList(options, name) {
  return options[name] ? [options[name]].flat().map((pem) => toBytes(pem, `options.${name}`)) : [];
}

/** @param {Tls.Options} options */
function keyList({ key, passphrase }) {
  const entries = Array.isArray(key) ? key : [{ pem: key }].filter((entry) => entry.pem);
  return entries.map((entry) => {
    const secret = entry?.passphrase ?? passphrase ?? '';
    checkString(secret, 'options.passphrase');
    return { pem: toBytes(entry?.pem ?? entry, 'options.key'), passphrase: Buffer.from(secret) };
  });
}

/** @param {Tls.Options} options */
function refuseUnsupported(options) {
  const engine = options.clientCertEngine ?? '';
  if (typeof engine !== 'string')
    throw invalidArgType('options.clientCertEngine', ['string', 'null', 'undefined'], engine);
  const name = UNSUPPORTED.find((candidate) => options[candidate]);
  if (name) throw notBuilt(`The TLS option ${name}`);
}

/**
 * @param {unknown} keys
 * @param {string} name
 * @returns {Buffer} a copy
 */
function checkedTicketKeys(keys, name) {
  if (!ArrayBuffer.isView(keys)) throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], keys);
  if (keys.byteLength === TICKET_KEY_BYTES)
    return Buffer.from(new Uint8Array(keys.buffer, keys.byteOffset, TICKET_KEY_BYTES));
  throw invalidArgValue(name, keys.byteLength, 'is invalid. Session ticket keys must be a 48-byte buffer');
}

class SecureContext {
  /** @param {Tls.Options} [options] */
  constructor(options = {}) {
    const { ticketKeys, secureOptions = 0 } = options;
    const ciphers = checkString(options.ciphers ?? '', 'options.ciphers') || tls.DEFAULT_CIPHERS;
    refuseUnsupported(options);
    const suites = chooseSuites(options, ciphers);
    if (!options.ca) require('internal/tls/roots').installDefaultRoots();
    this.context = binding.createContext(binding.contextPrototype, {
      ca: options.ca ? pemList(options, 'ca') : undefined,
      certs: pemList(options, 'cert'),
      keys: keyList(options),
      crls: pemList(options, 'crl'),
      suites,
      groups: chooseGroups(options.ecdhCurve ?? tls.DEFAULT_ECDH_CURVE),
      schemes: (options.sigalgs ?? null) === null ? undefined : chooseSchemes(options.sigalgs),
      honorCipherOrder: Boolean(options.honorCipherOrder || secureOptions & CIPHER_SERVER_PREFERENCE),
      allowPartialTrustChain: Boolean(options.allowPartialTrustChain),
      allowWeak: /@SECLEVEL=[01]/.test(ciphers),
    });
    this.context.isUsable = suites.length > 0;
    this.context.issuesTickets = !(secureOptions & NO_TICKET);
    this.context.ticketKeys = ticketKeys ? checkedTicketKeys(ticketKeys, 'options.ticketKeys') : undefined;
    this.context.sessionTimeout = checkInt32(options.sessionTimeout ?? 300, 'options.sessionTimeout', 0);
  }
}

/** @param {Tls.Options | null} [options] */
function createSecureContext(options) {
  return new SecureContext(options || undefined);
}

/**
 * A server's ticket keys, which are random unless they were given.
 * @param {Tls.Context} context
 * @returns {Buffer}
 */
function ticketKeysOf(context) {
  return (context.ticketKeys ??= binding.newTicketKeys());
}

module.exports = { SecureContext, checkedTicketKeys, createSecureContext, ticketKeysOf };
