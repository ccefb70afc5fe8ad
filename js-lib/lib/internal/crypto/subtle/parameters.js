// What the algorithms share in reading their parameters: names, hash functions and refusals.
const { dictionary, domError, identifier, text } = require('internal/crypto/subtle/idl');

/** In bits. HMAC has no usual key length for a function without a `block`. @type {Record<string, HashSizes>} */
const HASHES = {
  'SHA-1': { digest: 160, block: 512 },
  'SHA-256': { digest: 256, block: 512 },
  'SHA-384': { digest: 384, block: 1024 },
  'SHA-512': { digest: 512, block: 1024 },
  'SHA3-256': { digest: 256 },
  'SHA3-384': { digest: 384 },
  'SHA3-512': { digest: 512 },
};

/** What Node has beyond the standard, and marks as experimental. */
const NOT_BUILT = /^(AES-OCB|(cSHAKE|KMAC)(128|256)|ML-(DSA|KEM)-\d+)$/i;
const PLACE = 'Failed to normalize algorithm: passed algorithm';

/** @type {ParameterSet} */
const NOTHING = { read: dictionary('Algorithm', {}) };
const toNamed = dictionary('Algorithm', { name: text });

/** @param {string} name */
const upperCase = (name) => name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

const unrecognized = () => domError('NotSupported', 'Unrecognized algorithm name');

/** @param {unknown} condition @param {string} message */
function demand(condition, message) {
  if (!condition) throw domError('Operation', message);
}

/** The key of `table` that `algorithm` names, in any case. @param {object | string} algorithm @param {object} table */
function nameIn(algorithm, table) {
  const { name } = /** @type {Named} */ (
    typeof algorithm === 'string' ? { name: algorithm } : toNamed(algorithm, PLACE)
  );
  const found = Object.hasOwn(table, name)
    ? name
    : Object.keys(table).find((key) => upperCase(key) === upperCase(name));
  if (found !== undefined) return found;
  throw NOT_BUILT.test(name) ? domError('NotSupported', `${name} is not implemented in minode`) : unrecognized();
}

/** @type {Converter<Named>} */
const hash = (value, place) => ({ name: nameIn(identifier(value, place), HASHES) });

/** How a JSON Web Key's `alg` ends for one of SHA-1 and SHA-2. @param {Named | undefined} used */
const jwkSuffix = (used) => /^SHA-(\d+)$/.exec(used?.name ?? '')?.[1];

module.exports = { HASHES, NOTHING, PLACE, demand, hash, jwkSuffix, nameIn, unrecognized };
