const crypto = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');

for (const name of ['md5', 'SHA1', 'sha512-256', 'sha3-256', 'ripemd160', 'shake128'])
  console.log(name, crypto.hash(name, 'é', 'base64url'));
const hash = crypto.createHash('sha256').update('61', 'hex');
console.log(hash.copy().update('b').digest('hex'), hash.digest().length);
attempt(() => hash.update('late'));
attempt(() => crypto.createHash('nonesuch'));
attempt(() => crypto.scryptSync('a', 'b', 8, { N: 3 }));
attempt(() => crypto.scryptSync('a', 'b', 8, { N: 2 ** 20 }));
attempt(() => crypto.timingSafeEqual(Buffer.from('a'), Buffer.from('ab')));
console.log(
  crypto.timingSafeEqual(Buffer.from('a'), Buffer.from('b')),
  [1n, 2n, 561n, 2n ** 127n - 1n].map((n) => crypto.checkPrimeSync(n)),
);

(async () => {
  console.log(await crypto.createHmac('sha1', 'key').setEncoding('hex').end('streamed').toArray());
  console.log(await globalThis.crypto.subtle.digest('SHA-1', new Uint8Array(1)));
})();
