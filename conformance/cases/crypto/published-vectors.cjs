// The inputs of the RFCs' test vectors. The recorded output is what the RFCs list.
const crypto = require('crypto');

const show = (name, bytes) => console.log(name, Buffer.from(bytes).toString('hex'));
const filled = (length, byte) => Buffer.alloc(length, byte);
const counting = (first, length) => Buffer.from(Array.from({ length }, (_, index) => first + index));

for (const [password, salt, N, r, p] of [
  ['', '', 16, 1, 1],
  ['password', 'NaCl', 1024, 8, 16],
  ['pleaseletmein', 'SodiumChloride', 16384, 8, 1],
]) {
  show('RFC 7914 scrypt', crypto.scryptSync(password, salt, 64, { N, r, p }));
}
show('RFC 7914 PBKDF2', crypto.pbkdf2Sync('passwd', 'salt', 1, 64, 'sha256'));

for (const inputs of [
  ['password', 'salt', 1, 20],
  ['password', 'salt', 2, 20],
  ['password', 'salt', 4096, 20],
  ['passwordPASSWORDpassword', 'saltSALTsaltSALTsaltSALTsaltSALTsalt', 4096, 25],
  ['pass\0word', 'sa\0lt', 4096, 16],
])
  show('RFC 6070', crypto.pbkdf2Sync(...inputs, 'sha1'));

for (const [key, data, length] of [
  [filled(20, 0x0b), 'Hi There'],
  ['Jefe', 'what do ya want for nothing?'],
  [filled(20, 0xaa), filled(50, 0xdd)],
  [counting(1, 25), filled(50, 0xcd)],
  [filled(20, 0x0c), 'Test With Truncation', 16],
  [filled(131, 0xaa), 'Test Using Larger Than Block-Size Key - Hash Key First'],
  [
    filled(131, 0xaa),
    'This is a test using a larger than block-size key and a larger than block-size data. ' +
      'The key needs to be hashed before being used by the HMAC algorithm.',
  ],
]) {
  for (const hash of ['sha224', 'sha256', 'sha384', 'sha512']) {
    show(`RFC 4231 ${hash}`, crypto.createHmac(hash, key).update(data).digest().subarray(0, length));
  }
}

const long = [counting(0, 80), counting(0x60, 80), counting(0xb0, 80), 82];
for (const inputs of [
  ['sha256', filled(22, 0x0b), counting(0, 13), counting(0xf0, 10), 42],
  ['sha256', ...long],
  ['sha256', filled(22, 0x0b), '', '', 42],
  ['sha1', filled(11, 0x0b), counting(0, 13), counting(0xf0, 10), 42],
  ['sha1', ...long],
  ['sha1', filled(22, 0x0b), '', '', 42],
  ['sha1', filled(22, 0x0c), '', '', 42],
])
  show('RFC 5869', crypto.hkdfSync(...inputs));
