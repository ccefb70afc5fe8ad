// env: UV_THREADPOOL_SIZE=1
// With one thread, calls that make one trip each finish in the order they were made.
const crypto = require('crypto');

const { publicKey, privateKey } = crypto.generateKeyPairSync('ed25519');
const data = Buffer.alloc(8);
const say = (name) => (error) => console.log(name, error ?? 'done');

crypto.scrypt('a', 'b', 8, say('scrypt'));
crypto.hkdf('sha256', 'a', 'b', 'c', 8, say('hkdf'));
crypto.randomInt(10, say('randomInt, which has no entropy yet'));
crypto.checkPrime(7n, say('checkPrime'));
crypto.sign(null, data, privateKey, say('sign'));
crypto.verify(null, data, publicKey, Buffer.alloc(64), say('verify'));
crypto.generateKey('aes', { length: 128 }, say('generateKey'));
crypto.randomFill(data, () => {
  setImmediate(say('immediate'));
  crypto.randomInt(10, say('randomInt, on a tick'));
});
crypto.randomBytes(0, say('no bytes, at once'));
console.log('end of script');
