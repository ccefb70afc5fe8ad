// RSA encryption and decryption.
const { rsaTransform } = internalBinding('crypto');
const { checkString } = internalBinding('validate');
const { constants } = require('internal/crypto/constants');
const { checkBinary, decoded } = require('internal/crypto/encoding');
const { toHandle } = require('internal/crypto/keys');

/** @param {string} name @param {number} defaultPadding @returns {(key: KeyOptions, data: unknown) => Buffer} */
const operation = (name, defaultPadding) => (key, data) => {
  checkBinary(data, 'buffer');
  const handle = toHandle(key, name.startsWith('private'));
  const { padding, oaepHash = 'sha1', oaepLabel = '', encoding } = key;
  checkString(oaepHash, 'key.oaepHash');
  const [label, input] = [decoded(oaepLabel, encoding), decoded(data, encoding)];
  return rsaTransform(name, handle, padding || defaultPadding, oaepHash, label, input);
};

module.exports = {
  publicEncrypt: operation('publicEncrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateDecrypt: operation('privateDecrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateEncrypt: operation('privateEncrypt', constants.RSA_PKCS1_PADDING),
  publicDecrypt: operation('publicDecrypt', constants.RSA_PKCS1_PADDING),
};
