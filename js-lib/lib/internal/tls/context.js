// createSecureContext: checks the options, and hands the binding bytes and numbers.

const tls = require('tls');
const { chooseGroups, chooseSchemes, chooseSuites, securityLevel } = require('internal/tls/algorithms');
const inherit = require('internal/shared/inherit');

const binding = internalBinding('tls');
const { invalidArgType, invalidArgValue, nodeError, notBuilt } = internalBinding('errors');
const { checkArray, checkInt32, checkInteger, checkObject, checkString } = internalBinding('validate');

const TICKET_KEY_BYTES = 48;
/** Bits of `secureOptions`. */
const NO_TICKET = 0x4000;
const CIPHER_SERVER_PREFERENCE = 0x400000;

/** @param {unknown} value @param {string} name @returns {ArrayBufferView} */
function toBytes(value, name) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * An option that takes one piece of PEM text or an array of them.
 * @param {Tls.Options} options @param {'ca' | 'cert' | 'crl'} name
 */
function pemList(options, name) {
  return options[name] ? [options[name]].flat().map((pem) => toBytes(pem, `options.${name}`)) : [];
}

/**
 * Keys or PKCS #12 files. In an array, each may bring its own passphrase.
 * @param {Tls.Options} options @param {'key' | 'pfx'} name
 */
function sealedList(options, name) {
  const given = options[name];
  /** @type {{ pem?: unknown, buf?: unknown, passphrase?: unknown }[]} */
  const entries = Array.isArray(given) ? /** @type {object[]} */ (given) : given ? [{ pem: given, buf: given }] : [];
  return entries.map((entry) => {
    const data = (name === 'key' ? entry?.pem : entry?.buf) ?? entry;
    if (name === 'pfx' && typeof data !== 'string' && !ArrayBuffer.isView(data)) {
      throw nodeError('ERR_CRYPTO_OPERATION_FAILED', 'Unable to load PFX certificate');
    }
    const bytes = toBytes(data, `options.${name}`);
    return {
      data: bytes,
      passphrase: checkString(entry?.passphrase ?? options.passphrase ?? '', 'options.passphrase'),
    };
  });
}

/**
 * Checks the options that rustls has nothing for. Those that would change whom we trust or who we are throw.
 * @param {Tls.Options} options
 */
function checkUnused(options) {
  const { dhparam, sessionIdContext, certificateCompression, privateKeyEngine } = options;
  if (dhparam) toBytes(dhparam, 'options.dhparam');
  if (Buffer.byteLength(checkString(sessionIdContext ?? '', 'options.sessionIdContext')) > 32) {
    throw new TypeError(binding.sslError(0x111, 'ssl session id context too long').message);
  }
  checkArray(certificateCompression ?? [], 'options.certificateCompression').forEach((name, index) => {
    if (['zlib', 'brotli', 'zstd'].includes(name)) return;
    throw invalidArgValue(`options.certificateCompression[${index}]`, name, "must be 'zlib', 'brotli', or 'zstd'");
  });
  const usesEngine = (options.privateKeyIdentifier ?? null) !== null;
  if (usesEngine && (privateKeyEngine ?? null) === null)
    throw invalidArgValue('options.privateKeyEngine', privateKeyEngine);
  if (usesEngine && options.key) throw invalidArgValue('options.privateKeyIdentifier', options.privateKeyIdentifier);
  const names = /** @type {const} */ (['clientCertEngine', 'privateKeyIdentifier', 'privateKeyEngine']);
  for (const name of usesEngine ? names : names.slice(0, 1)) {
    if (typeof (options[name] ?? '') !== 'string')
      throw invalidArgType(`options.${name}`, ['string', 'null', 'undefined'], options[name]);
  }
  if (usesEngine || options.clientCertEngine) throw notBuilt('An OpenSSL engine');
}

/** @param {unknown} keys @param {string} name @returns {Buffer} a copy */
function checkedTicketKeys(keys, name) {
  if (!ArrayBuffer.isView(keys)) throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], keys);
  if (keys.byteLength === TICKET_KEY_BYTES)
    return Buffer.from(new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength));
  const reason =
    name === 'buffer' ? 'is invalid. Session ticket keys must be a 48-byte buffer' : 'must be exactly 48 bytes';
  throw invalidArgValue(name, keys.byteLength, reason);
}

/** @param {Tls.Options} options */
function createContext(options) {
  const { ticketKeys, sigalgs } = options;
  const secureOptions = checkInteger(options.secureOptions || 0, 'secureOptions');
  const ciphers = checkString(options.ciphers ?? '', 'options.ciphers') || tls.DEFAULT_CIPHERS;
  const suites = chooseSuites(options, ciphers);
  checkUnused(options);
  if (!options.ca) require('internal/tls/roots').installDefaultRoots();
  const context = binding.createContext(binding.contextPrototype, {
    ca: options.ca ? pemList(options, 'ca') : undefined,
    certs: pemList(options, 'cert'),
    keys: sealedList(options, 'key'),
    bundles: sealedList(options, 'pfx'),
    crls: pemList(options, 'crl'),
    suites,
    groups: chooseGroups(options.ecdhCurve ?? tls.DEFAULT_ECDH_CURVE),
    schemes: sigalgs === undefined || sigalgs === null ? undefined : chooseSchemes(sigalgs),
    honorCipherOrder: Boolean(options.honorCipherOrder || secureOptions & CIPHER_SERVER_PREFERENCE),
    allowPartialTrustChain: Boolean(options.allowPartialTrustChain),
    securityLevel: securityLevel(ciphers),
  });
  context.isUsable = suites.length > 0;
  context.issuesTickets = !(secureOptions & NO_TICKET);
  context.ticketKeys = (ticketKeys ?? null) === null ? undefined : checkedTicketKeys(ticketKeys, 'options.ticketKeys');
  context.sessionTimeout = checkInt32(options.sessionTimeout ?? 300, 'options.sessionTimeout', 0);
  return context;
}

/**
 * @this {Tls.SecureContext} @param {string} [secureProtocol] @param {number} [secureOptions]
 * @param {string} [minVersion] @param {string} [maxVersion]
 */
function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  if (!(this instanceof SecureContext))
    return createSecureContext({ secureProtocol, secureOptions, minVersion, maxVersion, ca: [] });
  this.context = createContext({ secureProtocol, secureOptions, minVersion, maxVersion, ca: [] });
}

/** @param {Tls.Options | null} [options] @returns {Tls.SecureContext} */
function createSecureContext(options) {
  return Object.assign(Object.create(SecureContext.prototype), {
    context: createContext(checkObject(options || {}, 'options')),
  });
}

/**
 * The native half of a SecureContext, or of a new one if options are given.
 * @param {Tls.SecureContext | Tls.Options} given
 */
function contextOf(given) {
  const isMade = given instanceof SecureContext;
  return (
    isMade ? /** @type {Tls.SecureContext} */ (given) : tls.createSecureContext(/** @type {Tls.Options} */ (given))
  ).context;
}

/** A server's ticket keys, which are random unless they were given. @param {Tls.Context} context */
function ticketKeysOf(context) {
  return (context.ticketKeys ??= binding.newTicketKeys());
}

module.exports = {
  SecureContext: inherit(SecureContext),
  checkedTicketKeys,
  contextOf,
  createSecureContext,
  ticketKeysOf,
};
