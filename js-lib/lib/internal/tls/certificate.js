// The plain objects that describe certificates, as `getPeerCertificate` returns them.

const binding = internalBinding('tls');

/** A name that could be mistaken for several is written as a JSON string. @param {string} text */
function quoteIfAmbiguous(text) {
  if (!/[^ -~]|["',\\]/.test(text)) return text;
  const escape = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[^ -~]|,/g, escape)}"`;
}

/**
 * @param {[string, string][] | null} names each a kind and a text @param {string} separator
 * @returns {string | undefined}
 */
function spellNames(names, separator) {
  return names?.map(([kind, text]) => `${kind}:${quoteIfAmbiguous(text)}`).join(separator);
}

/**
 * @param {[string, string][]} entries
 * @param {boolean} unwrapsSingle whether a key with one value holds that, and not an array
 */
function group(entries, unwrapsSingle) {
  /** @type {Record<string, string | string[]>} */
  const groups = Object.create(null);
  for (const [key, value] of entries) {
    const values = [groups[key] ?? [], value].flat();
    groups[key] = unwrapsSingle && values.length === 1 ? value : values;
  }
  return groups;
}

/** @param {Buffer} raw */
function describeCertificate(raw) {
  const details = binding.describe(raw);
  const { key } = details;
  return {
    subject: group(details.subject, true),
    issuer: group(details.issuer, true),
    subjectaltname: spellNames(details.altNames, ', '),
    infoAccess: details.infoAccess ? group(details.infoAccess, false) : undefined,
    ca: details.ca,
    modulus: key.modulus,
    exponent: key.exponent,
    pubkey: key.bytes && Buffer.from(key.bytes, 'hex'),
    bits: key.bits,
    valid_from: details.validFrom,
    valid_to: details.validTo,
    fingerprint: details.fingerprint,
    fingerprint256: details.fingerprint256,
    fingerprint512: details.fingerprint512,
    ext_key_usage: details.extendedKeyUsage ?? undefined,
    serialNumber: details.serialNumber,
    raw,
    asn1Curve: key.asn1Curve,
    nistCurve: key.nistCurve ?? undefined,
  };
}

/**
 * The first certificate of a chain, with each linked to its issuer. A root is its own issuer.
 * @param {Buffer[]} chain @returns {Tls.Certificate}
 */
function describeChain(chain) {
  const described = chain.map(describeCertificate);
  described.forEach((certificate, index) => {
    const issuer = described[index + 1] ?? (binding.isIssuedBy(certificate.raw, certificate.raw) && certificate);
    if (issuer) Object.assign(certificate, { issuerCertificate: issuer });
  });
  return described[0] ?? {};
}

module.exports = { describeCertificate, describeChain, spellNames };
