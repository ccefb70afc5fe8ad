// RSA encryption and decryption.

const { rsaTransform } = internalBinding('crypto');
const { checkString } = internalBinding('validate');
const { constants } = require('internal/crypto/constants');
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
    return rsaTransform(
      name,
      handle,
      padding || defaultPadding,
      oaepHash,
      decoded(oaepLabel, encoding),
      decoded(data, encoding),
    );
  };
}

module.exports = {
  publicEncrypt: operation('publicEncrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateDecrypt: operation('privateDecrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateEncrypt: operation('privateEncrypt', constants.RSA_PKCS1_PADDING),
  publicDecrypt: operation('publicDecrypt', constants.RSA_PKCS1_PADDING),
};
