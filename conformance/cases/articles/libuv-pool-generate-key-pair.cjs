// crypto.generateKeyPair needs a pool thread.
const crypto = require('crypto');
const { hold, observe } = require('../../helpers/barrier.cjs');

observe(hold(4), {
  generateKeyPair: (done) => crypto.generateKeyPair('ed25519', (err, key) => done(err, key.asymmetricKeyType)),
});
