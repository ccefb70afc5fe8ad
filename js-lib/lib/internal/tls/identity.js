// Whether a certificate is for the host that was asked for (RFC 6125).

const { isIP } = internalBinding('net');
const { nodeError } = internalBinding('errors');

/**
 * The names of one kind in a `subjectaltname`. A comma inside a name is always escaped.
 * @param {string} list @param {string} kind @returns {string[]}
 */
function namesOfKind(list, kind) {
  const texts = list
    .split(', ')
    .filter((entry) => entry.startsWith(`${kind}:`))
    .map((entry) => entry.slice(kind.length + 1));
  try {
    return texts.map((text) => (text.startsWith('"') ? JSON.parse(text) : text));
  } catch {
    throw nodeError('ERR_TLS_CERT_ALTNAME_FORMAT');
  }
}

/** One spelling of an address, so that two can be compared. @param {string} address */
function canonicalAddress(address) {
  return isIP(address) === 6 ? new URL(`http://[${address.split('%')[0]}]`).hostname.slice(1, -1) : address;
}

/** @param {string} name */
function labelsOf(name) {
  const lowered = name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return (lowered.endsWith('.') ? lowered.slice(0, -1) : lowered).split('.');
}

/** @param {string} host @param {string} pattern a name whose first label may hold one wildcard */
function matchesHost(host, pattern) {
  const [hostLabel, ...hostParents] = labelsOf(host);
  const [label, ...parents] = labelsOf(pattern);
  const isWellFormed = /^[!-~]+$/.test(pattern) && ![label, ...parents].includes('');
  if (!isWellFormed || parents.length !== hostParents.length || parents.join('.') !== hostParents.join('.'))
    return false;
  const [prefix, suffix, ...more] = label.split('*');
  if (suffix === undefined || label.includes('xn--')) return label === hostLabel;
  // A wildcard directly under a top-level domain would match too much.
  if (more.length > 0 || parents.length < 2) return false;
  return (
    hostLabel.length >= prefix.length + suffix.length && hostLabel.startsWith(prefix) && hostLabel.endsWith(suffix)
  );
}

/**
 * Why `cert` is not for `host`, if it is not.
 * @param {string} host @param {Tls.Certificate} cert @returns {string | undefined}
 */
function mismatch(host, { subject, subjectaltname }) {
  const list = subjectaltname ?? '';
  const bare = host.replace(/\.$/, '');
  if (isIP(bare)) {
    const addresses = namesOfKind(list, 'IP Address').map(canonicalAddress);
    if (addresses.includes(canonicalAddress(bare))) return undefined;
    return `IP: ${bare} is not in the cert's list: ${addresses.join(', ')}`;
  }
  // oxlint-disable-next-line no-control-regex
  if (/[\0- #%/:<>?@[\\\]^|\x7f]/.test(bare)) return 'Host contains a forbidden host code point';
  // This is the name that a lookup resolves. A plain one is its own, unless it may read as a number.
  const isPlain = /^[!-~]*$/.test(bare) && !/(^|\.)\d[^.]*$/.test(bare);
  const ascii = isPlain ? bare : require('url').domainToASCII(bare);
  if (isIP(ascii)) return 'Host is a non-canonical IP address';
  const names = namesOfKind(list, 'DNS');
  const candidates = names.length > 0 ? names : [subject?.CN || []].flat();
  if (candidates.length === 0) return 'Cert does not contain a DNS name';
  if (ascii && candidates.some((pattern) => matchesHost(ascii, pattern))) return undefined;
  return `Host: ${bare}. is not ${names.length > 0 ? `in the cert's altnames: ${list}` : `cert's CN: ${subject?.CN}`}`;
}

/** @param {string} hostname @param {Tls.Certificate} cert @returns {NodeError | undefined} */
function checkServerIdentity(hostname, cert) {
  const host = String(hostname);
  const reason = mismatch(host, cert);
  if (reason === undefined) return undefined;
  const failure = nodeError('ERR_TLS_CERT_ALTNAME_INVALID', reason);
  return Object.assign(failure, { reason, host, cert });
}

module.exports = { canonicalAddress, checkServerIdentity };
