// From OpenSSL's ways of naming versions, ciphers and curves to the few that rustls has.

const tls = require('tls');
const { CORE_CIPHERS, SUITES } = require('internal/tls/defaults');

const { invalidArgValue, nodeError } = internalBinding('errors');
const { checkString } = internalBinding('validate');

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
/** The bits of `secureOptions` that switch a version off. */
/** @type {Record<string, number>} */
const VERSION_OFF = { 'TLSv1.2': 0x8000000, 'TLSv1.3': 0x20000000 };

const GROUPS = [
  { names: ['X25519'], number: 29, size: 253 },
  { names: ['prime256v1', 'P-256', 'secp256r1'], number: 23, size: 256 },
  { names: ['secp384r1', 'P-384'], number: 24, size: 384 },
  { names: ['secp521r1', 'P-521'], number: 25, size: 521 },
];
/** How the names of OpenSSL's other groups begin. They may be listed beside one that is here. */
const OTHER_GROUP = /^(?:\?|X448$|X25519MLKEM|SecP\d+r1MLKEM|MLKEM|ffdhe|brainpoolP|sec[pt]\d|prime\d|[PBK]-\d)/i;

const SCHEMES = [
  { names: ['ECDSA+SHA256', 'ecdsa_secp256r1_sha256'], number: 0x403 },
  { names: ['ECDSA+SHA384', 'ecdsa_secp384r1_sha384'], number: 0x503 },
  { names: ['ECDSA+SHA512', 'ecdsa_secp521r1_sha512'], number: 0x603 },
  { names: ['Ed25519', 'ed25519'], number: 0x807 },
  { names: ['RSA-PSS+SHA256', 'rsa_pss_rsae_sha256'], number: 0x804 },
  { names: ['RSA-PSS+SHA384', 'rsa_pss_rsae_sha384'], number: 0x805 },
  { names: ['RSA-PSS+SHA512', 'rsa_pss_rsae_sha512'], number: 0x806 },
  { names: ['RSA+SHA256', 'rsa_pkcs1_sha256'], number: 0x401 },
  { names: ['RSA+SHA384', 'rsa_pkcs1_sha384'], number: 0x501 },
  { names: ['RSA+SHA512', 'rsa_pkcs1_sha512'], number: 0x601 },
];

/** Words of a cipher list that match every TLS 1.2 suite here. */
const MATCH_ALL = ['ALL', 'DEFAULT', 'HIGH', 'TLSv1.2', 'ECDH', 'ECDHE', 'EECDH', 'kECDHE', 'kEECDH'];
/** Words that match the suites whose name has the given part. @type {Record<string, string | null>} */
const MATCH_PART = {
  __proto__: null,
  AES: 'AES',
  AES128: 'AES128',
  AES256: 'AES256',
  AESGCM: 'GCM',
  CHACHA20: 'CHACHA20',
  ECDSA: 'ECDSA',
  aECDSA: 'ECDSA',
  aRSA: 'RSA',
};
/** How the names of OpenSSL's other ciphers and classes begin. A list of only these is valid, but enables nothing. */
const OTHER_CIPHER =
  /^(?:[ake]?(?:A?EC)?[AE]?DH|[ak]?RSA|AES|ARIA|CAMELLIA|3?DES|[ae]?NULL|[ak]?PSK|SRP|RC4|SHA|MEDIUM|TLS)/;

function getCiphers() {
  return SUITES.map((suite) => suite.name.toLowerCase()).sort();
}

/** @param {unknown} version @param {string} which */
function versionIndex(version, which) {
  const index = VERSIONS.indexOf(/** @type {string} */ (version));
  if (index >= 0) return index;
  throw nodeError('ERR_TLS_INVALID_PROTOCOL_VERSION', JSON.stringify(version), which);
}

/** The lowest and highest version that a `secureProtocol` allows. @param {string} method @returns {string[]} */
function methodRange(method) {
  checkString(method, 'options.secureProtocol');
  const family = /^(SSLv2|SSLv3|SSLv23|TLS|TLSv1|TLSv1_1|TLSv1_2)(?:_server|_client)?_method$/.exec(method)?.[1];
  if (family === 'TLS') return ['TLSv1', 'TLSv1.3'];
  if (family === 'SSLv23') return [tls.DEFAULT_MIN_VERSION, 'TLSv1.2'];
  if (family?.startsWith('TLS')) return [family.replace('_', '.'), family.replace('_', '.')];
  throw nodeError(
    'ERR_TLS_INVALID_PROTOCOL_METHOD',
    family ? `${family} methods disabled` : `Unknown method: ${method}`,
  );
}

/** @param {Tls.Options} options @returns {string[]} */
function allowedVersions({ minVersion, maxVersion, secureProtocol, secureOptions = 0 }) {
  const bound = minVersion ?? maxVersion;
  if (secureProtocol && bound !== undefined && bound !== null) {
    throw nodeError('ERR_TLS_PROTOCOL_VERSION_CONFLICT', JSON.stringify(bound), JSON.stringify(secureProtocol));
  }
  const [lowest, highest] = secureProtocol
    ? methodRange(secureProtocol)
    : [minVersion ?? tls.DEFAULT_MIN_VERSION, maxVersion ?? tls.DEFAULT_MAX_VERSION];
  const range = VERSIONS.slice(versionIndex(lowest, 'minimum'), versionIndex(highest, 'maximum') + 1);
  return range.filter((version) => !(secureOptions & VERSION_OFF[version]));
}

/** @param {Tls.Suite} suite */
function versionOf(suite) {
  return suite.standardName ? 'TLSv1.2' : 'TLSv1.3';
}

/**
 * Applies the items of an OpenSSL cipher list to `candidates`.
 * @param {string[]} items @param {Tls.Suite[]} candidates
 */
function evaluate(items, candidates) {
  /** @type {Tls.Suite[]} */
  let chosen = [];
  let available = candidates;
  for (const item of items) {
    const operator = '!-+'.includes(item[0]) ? item[0] : '';
    const words = item.slice(operator.length).split('+');
    const matches = (/** @type {Tls.Suite} */ { name }) =>
      words.every(
        (word) =>
          word === name || MATCH_ALL.includes(word) || (word in MATCH_PART && name.includes(`${MATCH_PART[word]}`)),
      );
    const others = chosen.filter((suite) => !matches(suite));
    if (operator === '') chosen = [...new Set([...chosen, ...available.filter(matches)])];
    else if (operator === '+') chosen = [...others, ...chosen.filter(matches)];
    else chosen = others;
    if (operator === '!') available = available.filter((suite) => !matches(suite));
  }
  return chosen;
}

/**
 * The suites that a `ciphers` option enables. TLS 1.3 keeps all of its own unless some are named.
 * @param {string} list
 */
function listedSuites(list) {
  const items = list.split(/[:, @]/).filter((item) => item && item !== 'STRENGTH' && !item.startsWith('SECLEVEL='));
  if (items.length === 0) throw invalidArgValue('options.ciphers', list);
  const modern = items.filter((item) => /^!?TLS_/.test(item));
  const classic = items.filter((item) => !modern.includes(item));
  const ofVersion = (/** @type {string} */ version) => SUITES.filter((suite) => versionOf(suite) === version);
  const chosen = evaluate(classic, ofVersion('TLSv1.2'));
  const isUnknown = (/** @type {string} */ item) => !/^!?TLS_(AES_(128|256)_[GC]CM|CHACHA20)/.test(item);
  const lacksClassic = classic.length > 0 && chosen.length === 0 && !classic.some((item) => OTHER_CIPHER.test(item));
  if (lacksClassic || (modern.length > 0 && modern.every((item) => item[0] !== '!' && isUnknown(item)))) {
    throw internalBinding('tls').sslError(0xb9, 'no cipher match');
  }
  const namesModern = modern.some((item) => item[0] !== '!');
  return [...evaluate(namesModern ? modern : ['ALL', ...modern], ofVersion('TLSv1.3')), ...chosen];
}

/**
 * The numbers of the suites that `options` allow. Which protocol versions are spoken follows from them.
 * @param {Tls.Options} options @param {string} ciphers
 */
function chooseSuites(options, ciphers) {
  const versions = allowedVersions(options);
  const suites = ciphers === CORE_CIPHERS ? SUITES : listedSuites(ciphers);
  return suites.filter((suite) => versions.includes(versionOf(suite))).map((suite) => suite.number);
}

/** The numbers of the key exchange groups that an `ecdhCurve` option names. @param {string} curves */
function chooseGroups(curves) {
  checkString(curves, 'options.ecdhCurve');
  if (curves === 'auto') return GROUPS.map((group) => group.number);
  const named = numbersOf(curves, GROUPS);
  const isKnown = (/** @type {string} */ name) => numbersOf(name, GROUPS).length > 0 || OTHER_GROUP.test(name);
  if (!curves.split(/[:/]/).every(isKnown)) throw nodeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to set ECDH curve');
  if (named.length === 0) throw internalBinding('errors').notBuilt(`Key exchange by ${curves}`);
  return named;
}

/** The last `@SECLEVEL` of a cipher list decides. @param {string} ciphers */
function securityLevel(ciphers) {
  const level = [...ciphers.matchAll(/@SECLEVEL=([^:, @]*)/g)].at(-1)?.[1] ?? '2';
  if (/^[0-5]$/.test(level)) return Number(level);
  throw internalBinding('tls').sslError(0x118, 'invalid command');
}

/** The numbers of the signature schemes that a `sigalgs` option names. @param {string} sigalgs */
function chooseSchemes(sigalgs) {
  const named = numbersOf(checkString(sigalgs, 'options.sigalgs'), SCHEMES);
  if (named.length === 0) throw invalidArgValue('options.sigalgs', sigalgs);
  return named;
}

/**
 * @param {string} list names with colons between them; those that are not in the table are passed over
 * @param {{ names: string[], number: number }[]} table
 */
function numbersOf(list, table) {
  const named = (/** @type {string} */ name) =>
    table.find(({ names }) => names.some((own) => own.toLowerCase() === name));
  return list
    .toLowerCase()
    .split(/[:/]/)
    .flatMap((name) => named(name.replace(/^[?*]+/, ''))?.number ?? []);
}

/** @param {number} number */
function nameScheme(number) {
  return SCHEMES.find((scheme) => scheme.number === number)?.names[0] ?? `${number}`;
}

/** What `getCipher` returns. @param {number | undefined} number */
function describeSuite(number) {
  const suite = SUITES.find((candidate) => candidate.number === number);
  return suite && { name: suite.name, standardName: suite.standardName ?? suite.name, version: versionOf(suite) };
}

/** What `getEphemeralKeyInfo` returns. @param {number | undefined} number */
function describeGroup(number) {
  const group = GROUPS.find((candidate) => candidate.number === number);
  return group
    ? { type: 'ECDH', name: group.names[0], size: group.size }
    : { type: undefined, name: undefined, size: undefined };
}

module.exports = {
  chooseGroups,
  chooseSchemes,
  chooseSuites,
  describeGroup,
  describeSuite,
  getCiphers,
  nameScheme,
  securityLevel,
};
