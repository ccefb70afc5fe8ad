// ChaCha20, CFB, OFB, BLAKE2, Curve448 and Diffie-Hellman modulo a prime.
const crypto = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');

const bytes = (length, value = 1) => Buffer.alloc(length, value);

for (const name of ['chacha20-poly1305', 'chacha20', 'aes-128-cfb', 'aes-256-ofb', 'des-ede3']) {
  const info = crypto.getCipherInfo(name);
  const [cipher, decipher] = [crypto.createCipheriv, crypto.createDecipheriv].map((create) =>
    create(name, bytes(info.keyLength), bytes(info.ivLength ?? 0, 2)),
  );
  const hasTag = name.includes('poly');
  if (hasTag) [cipher, decipher].forEach((each) => each.setAAD(bytes(5)));
  const sealed = Buffer.concat([cipher.update('hello '), cipher.update('world, more than a block'), cipher.final()]);
  if (hasTag) decipher.setAuthTag(cipher.getAuthTag());
  console.log(JSON.stringify(info), sealed.toString('hex'), hasTag && cipher.getAuthTag().toString('hex'));
  console.log(decipher.update(sealed, null, 'utf8') + decipher.final('utf8'));
}
attempt(() => crypto.createDecipheriv('chacha20-poly1305', bytes(32), bytes(12)).setAuthTag(bytes(16)).final());
attempt(() => crypto.createDecipheriv('chacha20-poly1305', bytes(32), bytes(12)).setAuthTag(bytes(12)));

for (const name of ['blake2b512', 'blake2s256']) {
  console.log(crypto.hash(name, 'a'), crypto.createHmac(name, 'key').update('a').digest('hex'));
}

for (const [asymmetricKeyType, length] of Object.entries({ ed448: 57, x448: 56 })) {
  const privateKey = crypto.createPrivateKey({ format: 'raw-private', asymmetricKeyType, key: bytes(length) });
  const publicKey = crypto.createPublicKey(privateKey.export({ format: 'pem', type: 'pkcs8' }));
  console.log(publicKey.export({ format: 'jwk' }));
  if (asymmetricKeyType === 'x448') console.log(crypto.diffieHellman({ privateKey, publicKey }).toString('hex'));
  else {
    const signature = crypto.sign(null, bytes(2), privateKey);
    console.log(
      signature.toString('hex'),
      [2, 3].map((size) => crypto.verify(null, bytes(size), publicKey, signature)),
    );
  }
}

console.log(
  [1, 2, 5, 14, 15, 16, 17, 18].map((group) => crypto.hash('md5', crypto.getDiffieHellman(`modp${group}`).getPrime())),
);
const group = crypto.getDiffieHellman('modp2');
const party = crypto.createDiffieHellman(group.getPrime('hex'), 'hex').setPrivateKey(bytes(3));
attempt(() => party.getPublicKey());
console.log(party.generateKeys('hex'), party.computeSecret(bytes(1, 2), null, 'hex'), party.verifyError);
console.log(party.computeSecret(group.generateKeys()).equals(group.computeSecret(party.getPublicKey())));
for (const key of [bytes(1), group.getPrime()]) attempt(() => party.computeSecret(key));
for (const args of [[], [group.getPrime(), bytes(1)], [1], [256], ['', true]])
  attempt(() => crypto.createDiffieHellman(...args));
attempt(() => crypto.getDiffieHellman('none'));
console.log([bytes(64, 5), bytes(1, 23)].map((prime) => crypto.createDiffieHellman(prime).verifyError));

const ecdh = new crypto.createECDH('prime256v1').setPrivateKey(bytes(32));
console.log(ecdh.getPublicKey('hex', 'hybrid'), ecdh.computeSecret(ecdh.getPublicKey(null, 'hybrid'), null, 'hex'));
console.log(/^\w{8}-\w{4}-7\w{3}-[89ab]\w{3}-\w{12}$/.test(crypto.randomUUIDv7()));
