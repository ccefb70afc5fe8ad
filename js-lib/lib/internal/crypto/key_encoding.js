// The `format`, `type`, `cipher` and `passphrase` options with which keys are read and written.
const { invalidArgValue, nodeError } = internalBinding('errors');
const { isBinary } = require('internal/crypto/encoding');

/** @type {unknown[]} */
const PRIVATE_TYPES = ['pkcs1', 'pkcs8', 'sec1'];
/** @type {unknown[]} */
const PUBLIC_TYPES = ['pkcs1', 'spki'];
/** The kinds of key that can be a bare point or scalar. */
const RAW_TYPES = ['ec', 'ed25519', 'ed448', 'x25519', 'x448'];

/** @param {string | undefined} type @param {string} fault */
const incompatible = (type, fault) => nodeError('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', `${type} ${fault}.`);

/**
 * Checks how a key is to be written.
 * @param {KeyOptions} options @param {string} algorithm The key's `asymmetricKeyType`. @param {boolean} isPrivate
 * @param {string} path What `options` is called in messages. @returns {KeyOptions}
 */
function toOutputEncoding({ format, type, cipher, passphrase }, algorithm, isPrivate, path) {
  const isRaw = isPrivate ? format === 'raw-private' || format === 'raw-seed' : format === 'raw-public';
  if (isRaw && (format === 'raw-seed' || !RAW_TYPES.includes(algorithm))) {
    throw nodeError('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', 'is incompatible with the key type');
  }
  if (format === 'jwk' || isRaw) {
    if (isPrivate && passphrase !== undefined) throw incompatible(format, 'does not support encryption');
    return { format, type: format === 'raw-public' && algorithm === 'ec' ? type : undefined };
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${path}.format`, format);
  if (!(isPrivate ? PRIVATE_TYPES : PUBLIC_TYPES).includes(type)) throw invalidArgValue(`${path}.type`, type);
  if (type === 'pkcs1' && algorithm !== 'rsa') throw incompatible(type, 'can only be used for RSA keys');
  if (type === 'sec1' && algorithm !== 'ec') throw incompatible(type, 'can only be used for EC keys');
  if (!isPrivate || (cipher == null && passphrase === undefined)) return { format, type };

  if (typeof cipher !== 'string') throw invalidArgValue(`${path}.cipher`, cipher);
  if (format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
  if (!isBinary(passphrase)) throw invalidArgValue(`${path}.passphrase`, passphrase);
  if (!internalBinding('crypto').cipherInfo(cipher)) throw nodeError('ERR_CRYPTO_UNKNOWN_CIPHER');
  return { format, type, cipher, passphrase };
}

/**
 * Checks how a key is to be read. PEM says for itself what type it is.
 * @param {KeyOptions} options @param {boolean} needsPrivate
 */
function toInputEncoding({ format = 'pem', type, passphrase }, needsPrivate) {
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
  const isKnown = PRIVATE_TYPES.includes(type) || (!needsPrivate && PUBLIC_TYPES.includes(type));
  if ((format === 'der' || type !== undefined) && !isKnown) throw invalidArgValue('options.type', type);
  if (passphrase !== undefined && !isBinary(passphrase)) throw invalidArgValue('options.passphrase', passphrase);
  return { type: format === 'der' ? type : undefined, passphrase };
}

module.exports = { RAW_TYPES, toInputEncoding, toOutputEncoding };
