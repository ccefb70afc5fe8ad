// The public names of the `Hash` and `Hmac` constructors.

const { createHash, createHmac } = require('internal/crypto/hash');
const { deprecate } = require('internal/util/deprecate');

module.exports = {
  Hash: deprecate(createHash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(createHmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
};
