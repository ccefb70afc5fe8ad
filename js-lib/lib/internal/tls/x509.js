// crypto.X509Certificate.

const { describeCertificate, spellNames } = require('internal/tls/certificate');

const binding = internalBinding('tls');
const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { checkString } = internalBinding('validate');

const kIssuer = Symbol('issuer');
const SPKI = { format: 'der', type: 'spki' };

/** @param {[string, string][]} attributes */
function spellDistinguishedName(attributes) {
  return attributes.map(([key, value]) => `${key}=${value.replace(/[,+"\\<>;]/g, '\\$&')}`).join('\n') || undefined;
}

/**
 * @param {any} key
 * @param {string} type
 */
function checkKey(key, type) {
  if (!(key instanceof require('crypto').KeyObject)) throw invalidArgType('pkey', 'KeyObject', key);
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
    return this[kIssuer];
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
  get ca() {
    return this.#details.ca;
  }
  get raw() {
    return this.#raw;
  }
  get publicKey() {
    return require('crypto').createPublicKey({ key: Buffer.from(this.#details.spki, 'hex'), ...SPKI });
  }

  toString() {
    return binding.toPem(this.#raw);
  }

  toJSON() {
    return this.toString();
  }

  toLegacyObject() {
    return describeCertificate(this.#raw);
  }

  /**
   * The alternative names of one kind or, if there are none, the subject's values of the matching attribute.
   * @param {string} kind
   * @param {string} attribute
   * @param {string} [subject] 'always' or 'never' overrides when the subject counts
   * @returns {string[]}
   */
  #names(kind, attribute, subject) {
    const pick = (/** @type {[string, string][] | null} */ entries, /** @type {string} */ wanted) =>
      (entries ?? []).filter(([key]) => key === wanted).map(([, value]) => value);
    const names = pick(this.#details.altNames, kind);
    const usesSubject = subject === 'always' || (subject !== 'never' && names.length === 0);
    return usesSubject ? [...names, ...pick(this.#details.subject, attribute)] : names;
  }

  /**
   * @param {string} name
   * @param {{ subject?: string, wildcards?: boolean }} [options]
   */
  checkHost(name, { subject, wildcards = true } = {}) {
    checkString(name, 'name');
    const { matchesHost } = require('internal/tls/identity');
    return this.#names('DNS', 'CN', subject).find(
      (pattern) => (wildcards || !pattern.includes('*')) && matchesHost(name, pattern),
    );
  }

  /**
   * @param {string} email
   * @param {{ subject?: string }} [options]
   */
  checkEmail(email, { subject } = {}) {
    checkString(email, 'email');
    return this.#names('email', 'emailAddress', subject).find((candidate) => candidate === email);
  }

  /** @param {string} ip */
  checkIP(ip) {
    checkString(ip, 'ip');
    if (!require('net').isIP(ip)) throw invalidArgValue('ip', ip);
    const { canonicalAddress } = require('internal/tls/identity');
    return this.#names('IP Address', '', 'never').map(canonicalAddress).includes(canonicalAddress(ip)) ? ip : undefined;
  }

  /** @param {X509Certificate} otherCert */
  checkIssued(otherCert) {
    if (!(otherCert instanceof X509Certificate)) throw invalidArgType('otherCert', 'X509Certificate', otherCert);
    return binding.isIssuedBy(this.#raw, otherCert.raw);
  }

  /** @param {any} privateKey */
  checkPrivateKey(privateKey) {
    checkKey(privateKey, 'private');
    return require('crypto').createPublicKey(privateKey).equals(this.publicKey);
  }

  /** @param {any} publicKey */
  verify(publicKey) {
    checkKey(publicKey, 'public');
    return binding.isSignedBy(this.#raw, publicKey.export(SPKI));
  }
}

/**
 * The first of `chain`, each linked to the next as its issuer.
 * @param {Buffer[]} chain
 * @returns {X509Certificate | undefined}
 */
function linkCertificates([first, ...issuers]) {
  return first && Object.assign(new X509Certificate(first), { [kIssuer]: linkCertificates(issuers) });
}

module.exports = { X509Certificate, linkCertificates };
