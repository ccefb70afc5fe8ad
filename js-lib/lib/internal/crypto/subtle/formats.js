// Importing and exporting a `CryptoKey`. None of it goes to the pool.
const binding = internalBinding('crypto');
const { checkUsages, schemeOf, usagesFor } = require('internal/crypto/subtle/algorithms');
const { dictionary, domError, oneOf, sequence, text } = require('internal/crypto/subtle/idl');
const { createKey, slotsOf } = require('internal/crypto/subtle/key');

/** @typedef {'raw' | 'raw-public' | 'raw-seed' | 'raw-secret' | 'pkcs8' | 'spki' | 'jwk'} Format */

/** @type {Converter<Format>} */
const toFormat = oneOf('KeyFormat', ['raw', 'raw-public', 'raw-seed', 'raw-secret', 'pkcs8', 'spki', 'jwk']);

const TEXT_MEMBERS = 'alg crv d dp dq e k kty n p q qi use x y'.split(' ').map((member) => [`${member}?`, text]);
const toJwk = /** @type {Converter<Jwk>} */ (
  dictionary('JsonWebKey', { ...Object.fromEntries(TEXT_MEMBERS), 'ext?': Boolean, 'key_ops?': sequence(text) })
);

/**
 * What a JSON Web Key of each `kty` must have, and what a private one must have too.
 * @type {Record<string, (keyof Jwk)[][]>}
 */
const NEEDED = {
  oct: [['k'], []],
  RSA: [
    ['n', 'e'],
    ['p', 'q', 'dp', 'dq', 'qi'],
  ],
  EC: [['crv', 'x', 'y'], []],
  OKP: [['crv', 'x'], []],
};

/** @param {unknown} [cause] */
const invalidData = (cause) => domError('Data', 'Invalid keyData', cause);

/** The type of key that `format` holds for `scheme`, if it suits it. @param {Scheme} scheme @param {Format} format */
function typeIn(scheme, format) {
  if (scheme.usages.secret)
    return (format === 'raw' && !scheme.isRecent) || format === 'raw-secret' ? 'secret' : undefined;
  if (format === 'raw' || format === 'raw-public') return scheme.curve ? 'public' : undefined;
  if (format === 'spki') return 'public';
  return format === 'pkcs8' ? 'private' : undefined;
}

/** Zeroes what lies beyond `bits` in the last byte. @param {Uint8Array} bytes @param {number} [bits] */
function trimmed(bytes, bits = 0) {
  if (bits % 8 > 0 && Math.ceil(bits / 8) === bytes.length) bytes[bytes.length - 1] &= 0xff00 >> (bits % 8);
  return bytes;
}

/** @param {Jwk} jwk @param {Algorithm} algorithm @param {boolean} extractable @param {KeyUsage[]} usages */
function checkJwk(jwk, algorithm, extractable, usages) {
  const scheme = schemeOf(algorithm);
  const { kty, use, key_ops: operations } = jwk;
  if (!kty) throw invalidData();
  if (kty !== scheme.jwk?.kty) throw domError('Data', 'Invalid JWK "kty" Parameter');
  const [always, ifPrivate] = NEEDED[kty];
  if ([...always, ...(jwk.d === undefined ? [] : ifPrivate)].some((name) => jwk[name] === undefined))
    throw invalidData();
  if (usages.length > 0 && use !== undefined && use !== scheme.jwk.use)
    throw domError('Data', 'Invalid JWK "use" Parameter');
  if (operations && new Set(operations).size < operations.length) throw domError('Data', 'Duplicate key operation');
  if (operations && !usages.every((usage) => operations.includes(usage))) {
    throw domError('Data', 'Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw domError('Data', 'JWK "ext" Parameter and extractable mismatch');
  if (scheme.curve && jwk.crv !== scheme.curve(algorithm)) {
    const fault = kty === 'EC' ? 'does not match the requested algorithm' : 'Parameter and algorithm name mismatch';
    throw domError('Data', `JWK "crv" ${fault}`);
  }
}

/** @param {Format} format @param {BufferSource | Jwk} data @param {Algorithm} algorithm @param {KeyType} type */
function parse(format, data, algorithm, type) {
  try {
    if (format === 'jwk') {
      const jwk = /** @type {Jwk} */ (data);
      if (type !== 'secret') return binding.parseJwk(jwk, type === 'private');
      return binding.secretKey(trimmed(Buffer.from(jwk.k ?? '', 'base64url'), algorithm.length));
    }
    if (type === 'secret') return binding.secretKey(trimmed(binding.copyOf(data), algorithm.length));
    if (format === 'spki' || format === 'pkcs8') return binding.parseKey(data, format);
    return binding.parseRaw(schemeOf(algorithm).curve?.(algorithm), data, false);
  } catch (cause) {
    throw invalidData(cause);
  }
}

/** @param {KeyHandle} handle @param {Algorithm} algorithm @param {boolean} extractable @param {KeyUsage[]} usages */
function adopt(handle, algorithm, extractable, usages) {
  const type = binding.keyType(handle);
  const scheme = schemeOf(algorithm);
  if (extractable && !scheme.jwk) throw domError('Syntax', `${algorithm.name} keys are not extractable`);
  checkUsages(algorithm, usages, [type]);
  const described = scheme.describe(algorithm, handle);
  if (type !== 'public' && usages.length === 0) {
    throw domError('Syntax', `Usages cannot be empty when importing a ${type} key.`);
  }
  return createKey(handle, described, extractable, usagesFor(algorithm, usages, type));
}

/**
 * @param {Format} format @param {BufferSource | Jwk} data
 * @param {Algorithm} algorithm @param {boolean} extractable @param {KeyUsage[]} usages
 */
function importKey(format, data, algorithm, extractable, usages) {
  const scheme = schemeOf(algorithm);
  const jwk = format === 'jwk' && scheme.jwk ? /** @type {Jwk} */ (data) : undefined;
  const jwkType = scheme.usages.secret ? 'secret' : jwk?.d === undefined ? 'public' : 'private';
  const type = jwk ? jwkType : typeIn(scheme, format);
  if (!type) throw domError('NotSupported', `Unable to import ${algorithm.name} using ${format} format`);
  checkUsages(algorithm, usages, [type]);
  if (jwk) checkJwk(jwk, algorithm, extractable, usages);
  const handle = parse(format, data, algorithm, type);
  if (jwk?.alg !== undefined) {
    const algs = scheme.jwk?.algs(scheme.describe(algorithm, handle)) ?? [];
    if (algs.length > 0 && !algs.includes(jwk.alg))
      throw domError('Data', 'JWK "alg" does not match the requested algorithm');
  }
  return adopt(handle, algorithm, extractable, usages);
}

/** @param {Format} format @param {CryptoKey} key @returns {ArrayBuffer | Jwk} */
function exportKey(format, key) {
  const { type, algorithm, extractable, usages } = slotsOf(key);
  const scheme = schemeOf(algorithm);
  if (!scheme.jwk) throw domError('NotSupported', `${algorithm.name} key export is not supported`);
  if (!extractable) throw domError('InvalidAccess', 'key is not extractable');
  if (format === 'jwk') {
    const [alg] = scheme.jwk.omitsAlg ? [] : scheme.jwk.algs(algorithm);
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...binding.exportJwk(key) };
  }
  const held = typeIn(scheme, format);
  if (!held) throw domError('NotSupported', `Unable to export ${algorithm.name} ${type} key using ${format} format`);
  if (held !== type) throw domError('InvalidAccess', `Key must be a ${held} key`);
  return new Uint8Array(binding.exportKey(key, format.startsWith('raw') ? 'raw' : format)).buffer;
}

module.exports = { adopt, exportKey, importKey, toFormat, toJwk, trimmed };
