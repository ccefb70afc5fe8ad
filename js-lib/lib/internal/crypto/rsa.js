// RSA encryption and decryption.

const { rsaTransform } = internalBinding('crypto');
const { checkString } = internalBinding('validate');
const { RSA_PKCS1_OAEP_PADDING, RSA_PKCS1_PADDING } = require('internal/crypto/constants').constants;
const { decoded } = require('internal/crypto/encoding');
const { toHandle } = require('internal/crypto/keys');

/**
 * @param {string} name
 * @param {number} defaultPadding
 * @returns {(key: any, data: unknown) => Buffer}
 */
function operation(name, defaultPadding) {
  return (key, data) => {
    const handle = toHandle(key, name.startsWith('private'));
    const { padding, oaepHash = 'sha1', oaepLabel = '', encoding } = key;
    checkString(oaepHash, 'key.oaepHash');
    return rsaTransform(name, handle, padding || defaultPadding, oaepHash, decoded(oaepLabel, encoding), decoded(data, encoding));
  };
}

module.exports = {
  publicEncrypt: operation('publicEncrypt', RSA_PKCS1_OAEP_PADDING),
  privateDecrypt: operation('privateDecrypt', RSA_PKCS1_OAEP_PADDING),
  privateEncrypt: operation('privateEncrypt', RSA_PKCS1_PADDING),
  publicDecrypt: operation('publicDecrypt', RSA_PKCS1_PADDING),
};
