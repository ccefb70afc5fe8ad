// The `format`, `type`, `cipher` and `passphrase` options with which keys are read and written.

const { error, invalidArgValue } = internalBinding('errors');
const { isAnyArrayBuffer } = internalBinding('types');

/** @typedef {{ format: string, type?: string, cipher?: string, passphrase?: unknown }} KeyEncoding */

/** @param {unknown} value */
function isBinary(value) {
  return typeof value === 'string' || ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
}

/**
 * @param {string} type
 * @param {string} fault
 */
function incompatible(type, fault) {
  return error('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${type} ${fault}.`);
}

/**
 * Checks how a key is to be written.
 * @param {any} options
 * @param {string} algorithm The key's `asymmetricKeyType`.
 * @param {boolean} isPrivate
 * @param {string} path What `options` is called in messages.
 * @returns {KeyEncoding}
 */
function toOutputEncoding({ format, type, cipher, passphrase }, algorithm, isPrivate, path) {
  if (format === 'jwk') {
    if (isPrivate && passphrase !== undefined) throw incompatible('jwk', 'does not support encryption');
    return { format };
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${path}.format`, format);
  if (!(isPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'spki']).includes(type))
    throw invalidArgValue(`${path}.type`, type);
  if (type === 'pkcs1' && algorithm !== 'rsa') throw incompatible(type, 'can only be used for RSA keys');
  if (type === 'sec1' && algorithm !== 'ec') throw incompatible(type, 'can only be used for EC keys');
  if (!isPrivate || (cipher == null && passphrase === undefined)) return { format, type };

  if (typeof cipher !== 'string') throw invalidArgValue(`${path}.cipher`, cipher);
  if (format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
  if (!isBinary(passphrase)) throw invalidArgValue(`${path}.passphrase`, passphrase);
  if (!internalBinding('crypto').cipherInfo(cipher)) throw error('ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
  return { format, type, cipher, passphrase };
}

/**
 * Checks how a key is to be read. PEM says for itself what type it is.
 * @param {any} options
 * @param {boolean} needsPrivate
 * @returns {KeyEncoding}
 */
function toInputEncoding({ format = 'pem', type, passphrase }, needsPrivate) {
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
  const types = needsPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'pkcs8', 'sec1', 'spki'];
  if ((format === 'der' || type !== undefined) && !types.includes(type)) throw invalidArgValue('options.type', type);
  if (passphrase !== undefined && !isBinary(passphrase)) throw invalidArgValue('options.passphrase', passphrase);
  return { format, type: format === 'der' ? type : undefined, passphrase };
}

module.exports = { isBinary, toInputEncoding, toOutputEncoding };
