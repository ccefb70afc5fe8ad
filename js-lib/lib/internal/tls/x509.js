// crypto.X509Certificate.

const { describeCertificate, spellNames } = require('internal/tls/certificate');

const binding = internalBinding('tls');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkBoolean, checkObject, checkString } = internalBinding('validate');

/** @type {WeakMap<X509Certificate, X509Certificate | undefined>} */
const issuers = new WeakMap();
const SPKI = { format: 'der', type: 'spki' };

/** OpenSSL's names for signature algorithms. @type {Record<string, string>} */
const SIGNATURE_NAMES = {
  '1.2.840.113549.1.1.4': 'md5WithRSAEncryption',
  '1.2.840.113549.1.1.5': 'sha1WithRSAEncryption',
  '1.2.840.113549.1.1.10': 'rsassaPss',
  '1.2.840.113549.1.1.11': 'sha256WithRSAEncryption',
  '1.2.840.113549.1.1.12': 'sha384WithRSAEncryption',
  '1.2.840.113549.1.1.13': 'sha512WithRSAEncryption',
  '1.2.840.113549.1.1.14': 'sha224WithRSAEncryption',
  '1.2.840.10045.4.1': 'ecdsa-with-SHA1',
  '1.2.840.10045.4.3.1': 'ecdsa-with-SHA224',
  '1.2.840.10045.4.3.2': 'ecdsa-with-SHA256',
  '1.2.840.10045.4.3.3': 'ecdsa-with-SHA384',
  '1.2.840.10045.4.3.4': 'ecdsa-with-SHA512',
  '1.3.101.112': 'ED25519',
  '1.3.101.113': 'ED448',
};
const SHOWN = /** @type {const} */ ([
  'subject', 'subjectAltName', 'issuer', 'infoAccess', 'validFrom', 'validTo', 'validFromDate', 'validToDate',
  'fingerprint', 'fingerprint256', 'fingerprint512', 'keyUsage', 'serialNumber', 'signatureAlgorithm',
  'signatureAlgorithmOid',
]);

/**
 * Checks what `checkHost` and its like were given, and fills in the defaults.
 * @param {string} text @param {object} [options]
 */
function matchingRules(text, options = {}) {
  const defaults = {
    wildcards: true,
    partialWildcards: true,
    multiLabelWildcards: false,
    singleLabelSubdomains: false,
  };
  const given = Object.entries(checkObject(options, 'options')).filter(([, value]) => value !== undefined);
  const { subject, ...switches } = { subject: 'default', ...defaults, ...Object.fromEntries(given) };
  for (const name of Object.keys(defaults)) checkBoolean(Reflect.get(switches, name), `options.${name}`);
  if (!['default', 'always', 'never'].includes(checkString(subject, 'options.subject')))
    throw invalidArgValue('options.subject', subject);
  if (text.includes('\0')) throw nodeError('ERR_INVALID_ARG_VALUE', 'Invalid name');
  return { subject, ...switches };
}

/**
 * OpenSSL's way of matching a host, which is not that of `tls.checkServerIdentity`. Both names are in lower case.
 * @param {string} host a leading dot stands for any host below the rest @param {string} pattern
 * @param {ReturnType<typeof matchingRules>} rules
 */
function matchesHost(host, pattern, rules) {
  if (host.length > 1 && host[0] === '.') {
    return pattern.endsWith(host) && !(rules.singleLabelSubdomains && pattern.slice(0, -host.length).includes('.'));
  }
  const wildcard = /^(?!xn--|-)([a-z\d-]*)\*([a-z\d-]*(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?){2,})$/.exec(pattern);
  if (!wildcard || !rules.wildcards) return host === pattern;
  const [, prefix, suffix] = wildcard;
  const isWholeLabel = prefix === '' && suffix[0] === '.';
  if (!isWholeLabel && (!rules.partialWildcards || (prefix && suffix[0] !== '.'))) return host === pattern;
  if (host.length < pattern.length - 1 || !host.startsWith(prefix) || !host.endsWith(suffix)) return false;
  const covered = host.slice(prefix.length, host.length - suffix.length);
  if (covered === '*') return true;
  if (!isWholeLabel) return !host.startsWith('xn--') && /^[a-z\d-]*$/.test(covered);
  return (rules.multiLabelWildcards ? /^[a-z\d.-]+$/ : /^[a-z\d-]+$/).test(covered);
}

/** @param {string} text */
function foldCase(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** @param {[string, string][]} attributes */
function spellDistinguishedName(attributes) {
  return attributes.map(([key, value]) => `${key}=${value.replace(/[,+"\\<>;]/g, '\\$&')}`).join('\n') || undefined;
}

/** @param {{ type: string }} key @param {string} type */
function checkKey(key, type) {
  if (!(key instanceof require('internal/crypto/keys').KeyObject)) throw invalidArgType('pkey', 'KeyObject', key);
  if (key.type !== type) throw invalidArgValue('pkey', key);
}

class X509Certificate {
  #raw;
  #details;

  /** @param {string | ArrayBufferView} source PEM or DER */
  constructor(source) {
    if (typeof source !== 'string' && !ArrayBuffer.isView(source)) {
      throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView'], source);
    }
    const bytes = Buffer.from(
      typeof source === 'string' ? source : new Uint8Array(source.buffer, source.byteOffset, source.byteLength),
    );
    this.#raw = bytes.includes('-----BEGIN') ? (binding.readCertificates(bytes)[0] ?? bytes) : bytes;
    this.#details = binding.describe(this.#raw);
  }

  get subject() {
    return spellDistinguishedName(this.#details.subject);
  }
  get subjectAltName() {
    return spellNames(this.#details.altNames, ', ');
  }
  get issuer() {
    return spellDistinguishedName(this.#details.issuer);
  }
  /** @returns {X509Certificate | undefined} */
  get issuerCertificate() {
    return issuers.get(this);
  }
  get infoAccess() {
    return spellNames(this.#details.infoAccess, '\n');
  }
  get validFrom() {
    return this.#details.validFrom;
  }
  get validTo() {
    return this.#details.validTo;
  }
  get validFromDate() {
    return new Date(this.validFrom);
  }
  get validToDate() {
    return new Date(this.validTo);
  }
  get fingerprint() {
    return this.#details.fingerprint;
  }
  get fingerprint256() {
    return this.#details.fingerprint256;
  }
  get fingerprint512() {
    return this.#details.fingerprint512;
  }
  get keyUsage() {
    return this.#details.extendedKeyUsage ?? undefined;
  }
  get serialNumber() {
    return this.#details.serialNumber;
  }
  get signatureAlgorithm() {
    return SIGNATURE_NAMES[this.signatureAlgorithmOid];
  }
  get signatureAlgorithmOid() {
    return this.#details.signatureAlgorithmOid;
  }
  get ca() {
    return this.#details.ca;
  }
  get raw() {
    return this.#raw;
  }
  get publicKey() {
    return require('internal/crypto/keys').createPublicKey({ key: Buffer.from(this.#details.spki, 'hex'), ...SPKI });
  }

  toString() {
    return binding.toPem(this.#raw);
  }

  /** @param {number} depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return this;
    const shown = Object.fromEntries(SHOWN.map((name) => [name, this[name]]));
    return `X509Certificate ${require('util').inspect(shown, options)}`;
  }

  [Symbol.for('minode.clone')]() {
    return ['internal/tls/x509', this.#raw];
  }

  toJSON() {
    return this.toString();
  }

  toLegacyObject() {
    return describeCertificate(this.#raw);
  }

  /**
   * The alternative names of one kind or, if there are none, the subject's values of the matching attribute.
   * @param {string} kind @param {string} attribute
   * @param {string} [subject] 'always' or 'never' overrides when the subject counts @returns {string[]}
   */
  #names(kind, attribute, subject) {
    const pick = (/** @type {[string, string][] | null} */ entries, /** @type {string} */ wanted) =>
      (entries ?? []).filter(([key]) => key === wanted).map(([, value]) => value);
    const names = pick(this.#details.altNames, kind);
    const usesSubject = subject === 'always' || (subject !== 'never' && names.length === 0);
    return usesSubject ? [...names, ...pick(this.#details.subject, attribute)] : names;
  }

  /** @param {string} name @param {object} [options] */
  checkHost(name, options) {
    const rules = matchingRules(checkString(name, 'name'), options);
    return this.#names('DNS', 'CN', rules.subject).find((pattern) =>
      matchesHost(foldCase(name), foldCase(pattern), rules),
    );
  }

  /** @param {string} email @param {object} [options] */
  checkEmail(email, options) {
    const { subject } = matchingRules(checkString(email, 'email'), options);
    const foldHost = (/** @type {string} */ address) => address.replace(/@[^@]*$/, foldCase);
    return this.#names('email', 'emailAddress', subject).map(foldHost).includes(foldHost(email)) ? email : undefined;
  }

  /** @param {string} ip @param {object} [options] */
  checkIP(ip, options) {
    checkString(ip, 'ip');
    matchingRules('', options);
    if (!require('net').isIP(ip)) throw nodeError('ERR_INVALID_ARG_VALUE', 'Invalid IP');
    const { canonicalAddress } = require('internal/tls/identity');
    return this.#names('IP Address', '', 'never').map(canonicalAddress).includes(canonicalAddress(ip)) ? ip : undefined;
  }

  /** @param {X509Certificate} otherCert */
  checkIssued(otherCert) {
    if (!(otherCert instanceof X509Certificate)) throw invalidArgType('otherCert', 'X509Certificate', otherCert);
    return binding.isIssuedBy(this.#raw, otherCert.raw);
  }

  /** @param {{ type: string }} privateKey */
  checkPrivateKey(privateKey) {
    checkKey(privateKey, 'private');
    return require('internal/crypto/keys').createPublicKey(privateKey).equals(this.publicKey);
  }

  /** @param {{ type: string, export(options: object): Buffer }} publicKey */
  verify(publicKey) {
    checkKey(publicKey, 'public');
    return binding.isSignedBy(this.#raw, publicKey.export(SPKI));
  }
}

/**
 * The first of `chain`, each linked to the next as its issuer.
 * @param {(Buffer | undefined)[]} chain @returns {X509Certificate | undefined}
 */
function linkCertificates([first, ...rest]) {
  if (!first) return undefined;
  const certificate = new X509Certificate(first);
  issuers.set(certificate, linkCertificates(rest));
  return certificate;
}

module.exports = {
  X509Certificate,
  linkCertificates,
  revive: (/** @type {Uint8Array} */ raw) => new X509Certificate(raw),
};
