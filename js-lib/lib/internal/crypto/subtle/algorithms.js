// Turns what a program passes as an algorithm into checked parameters, and checks keys against those.
const { domError } = require('internal/crypto/subtle/idl');
const { slotsOf } = require('internal/crypto/subtle/key');
const { PLACE, nameIn, unrecognized } = require('internal/crypto/subtle/parameters');

/** @type {Record<string, Scheme>} */
const SCHEMES = {
  ...require('internal/crypto/subtle/secret-schemes'),
  ...require('internal/crypto/subtle/pair-schemes'),
};

/** In the order in which a key lists them. @type {readonly KeyUsage[]} */
const USAGES = ['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'];

/** @param {object | string} given @param {Operation} operation @returns {Algorithm} */
function normalize(given, operation) {
  const name = nameIn(given, SCHEMES);
  const { parameters } = SCHEMES[name];
  const set = parameters[operation] ?? (operation === 'wrapKey' ? parameters.encrypt : undefined);
  if (!set) throw unrecognized();
  const algorithm = /** @type {Algorithm} */ (set.read(typeof given === 'string' ? undefined : given, PLACE));
  algorithm.name = name;
  set.check?.(algorithm);
  return algorithm;
}

/** @param {Named} algorithm */
const schemeOf = ({ name }) => SCHEMES[name];

/** @param {CryptoKey} key @param {Named} algorithm @param {KeyUsage} usage */
function checkUse(key, { name }, usage) {
  const { algorithm, usages } = slotsOf(key);
  const isDerivation = usage.startsWith('derive');
  if (isDerivation && !usages.includes(usage)) throw domError('InvalidAccess', `baseKey does not have ${usage} usage`);
  if (algorithm.name !== name) throw domError('InvalidAccess', 'Key algorithm mismatch');
  if (!usages.includes(usage)) throw domError('InvalidAccess', `Unable to use this key to ${usage}`);
}

/** @param {Named} algorithm @param {KeyUsage[]} asked @param {KeyType[]} types The keys that are to share them. */
function checkUsages(algorithm, asked, types) {
  const { usages, jwk } = schemeOf(algorithm);
  if (asked.every((usage) => types.some((type) => usages[type]?.includes(usage)))) return;
  throw domError('Syntax', `Unsupported key usage for ${jwk ? '' : 'a '}${algorithm.name} key`);
}

/**
 * Those of `asked` that a key of `type` has.
 * @param {Named} algorithm @param {KeyUsage[]} asked @param {KeyType} type
 */
const usagesFor = (algorithm, asked, type) =>
  schemeOf(algorithm).usages[type]?.filter((usage) => asked.includes(usage)) ?? [];

module.exports = { SCHEMES, USAGES, checkUsages, checkUse, normalize, schemeOf, usagesFor };
