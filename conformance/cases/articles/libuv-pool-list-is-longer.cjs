// More calls use the pool than the usual short list names.
const crypto = require('crypto');
const { hold, observe } = require('../../helpers/barrier.cjs');

const { privateKey } = crypto.generateKeyPairSync('ed25519');
observe(hold(4), {
  hkdf: (done) => crypto.hkdf('sha256', 'key', 'salt', 'info', 8, done),
  sign: (done) => crypto.sign(null, Buffer.from('x'), privateKey, done),
  randomInt: (done) => crypto.randomInt(10, done),
  checkPrime: (done) => crypto.checkPrime(7n, done),
  'subtle.digest': (done) => crypto.subtle.digest('SHA-256', Buffer.alloc(8)).then(() => done(), done),
});
