// What `crypto.subtle` computes, and how its keys travel to other formats, to clones and to `node:crypto`.
import nodeCrypto from 'crypto';
import { isDeepStrictEqual, types } from 'util';
import { ECDH, GCM, HKDF, HMAC, PBKDF2, bytes, hex, keys } from './helpers/subtle-keys.mjs';

const { subtle } = crypto;
const message = bytes(40);

console.log(keys.hmac, keys.pss.publicKey.algorithm, keys.ecdh.publicKey.usages);
console.log('HMAC', hex(await subtle.sign('HMAC', keys.hmac, message)));
console.log('HKDF', hex(await subtle.deriveBits(HKDF, keys.hkdf, 200)));
console.log('PBKDF2', hex(await subtle.deriveBits(PBKDF2, keys.pbkdf2, 128)));

const nearlyFull = Uint8Array.of(...bytes(15), 0xfe);
const ciphers = [
  [{ name: 'AES-CBC', iv: bytes(16) }, keys.cbc],
  [{ name: 'AES-CTR', counter: nearlyFull, length: 128 }, keys.ctr],
  [{ name: 'AES-CTR', counter: nearlyFull, length: 2 }, keys.ctr],
  [GCM, keys.gcm],
  [{ name: 'AES-GCM', iv: bytes(32), additionalData: bytes(5), tagLength: 32 }, keys.gcm],
];
for (const [algorithm, key] of ciphers) {
  const sealed = await subtle.encrypt(algorithm, key, message);
  console.log(algorithm.name, hex(sealed), hex(await subtle.decrypt(algorithm, key, sealed)) === hex(message));
}

const labelled = { name: 'RSA-OAEP', label: bytes(3) };
const sealed = await subtle.encrypt(labelled, keys.oaep.publicKey, message);
const options = { key: nodeCrypto.KeyObject.from(keys.oaep.privateKey), oaepHash: 'sha256', oaepLabel: bytes(3) };
console.log(
  'OAEP',
  hex(await subtle.decrypt(labelled, keys.oaep.privateKey, sealed)),
  hex(nodeCrypto.privateDecrypt(options, sealed)),
);

const signers = [
  [{ name: 'RSA-PSS', saltLength: 20 }, keys.pss, 'sha256', { padding: nodeCrypto.constants.RSA_PKCS1_PSS_PADDING }],
  [{ name: 'ECDSA', hash: 'SHA-512' }, keys.ecdsa, 'sha512', { dsaEncoding: 'ieee-p1363' }],
  [{ name: 'Ed25519' }, keys.ed, null, {}],
];
for (const [algorithm, { privateKey, publicKey }, hash, layout] of signers) {
  const signature = await subtle.sign(algorithm, privateKey, message);
  const verdicts = [message, bytes(39)].map((data) => subtle.verify(algorithm, publicKey, signature, data));
  const key = { key: nodeCrypto.KeyObject.from(publicKey), ...layout };
  console.log(
    algorithm.name,
    signature.byteLength,
    await Promise.all(verdicts),
    nodeCrypto.verify(hash, message, key, signature),
  );
}

const peer = await subtle.generateKey(ECDH, false, ['deriveBits']);
const agree = (own, other, bits) => subtle.deriveBits({ ...ECDH, public: other.publicKey }, own.privateKey, bits);
console.log('ECDH', hex(await agree(peer, keys.ecdh)) === hex(await agree(keys.ecdh, peer)));
console.log('spare bits', new Uint8Array(await agree(peer, keys.ecdh, 9))[1] & 0x7f);

for (const [name, entry] of Object.entries(keys)) {
  for (const key of entry.type ? [entry] : Object.values(entry)) {
    const formats = { secret: ['raw'], public: ['spki', ...(key.algorithm.hash ? [] : ['raw'])], private: ['pkcs8'] }[
      key.type
    ];
    const copies = [structuredClone(key)];
    for (const format of key.extractable ? [...formats, 'jwk'] : []) {
      copies.push(await subtle.importKey(format, await subtle.exportKey(format, key), key.algorithm, true, key.usages));
    }
    const jwk = key.extractable ? await subtle.exportKey('jwk', key) : {};
    console.log(
      name,
      key.type,
      copies.map((copy) => isDeepStrictEqual(copy, key)).join(),
      jwk.alg,
      Object.keys(jwk).join(),
    );
  }
}
console.log(isDeepStrictEqual(keys.cbc, keys.ctr), types.isCryptoKey(keys.cbc), types.isKeyObject(keys.cbc));

for (const [algorithm, key] of [
  ['AES-KW', keys.kw],
  [GCM, keys.gcm],
]) {
  const wrapped = await subtle.wrapKey('jwk', keys.hmac, key, algorithm);
  const unwrapped = await subtle.unwrapKey('jwk', wrapped, key, algorithm, HMAC, true, ['sign']);
  console.log('wrapped', hex(wrapped).slice(0, 32), hex(await subtle.exportKey('raw', unwrapped)));
}

const derived = await subtle.deriveKey(HKDF, keys.hkdf, { ...HMAC, length: 64 }, true, ['sign']);
console.log(derived.algorithm, hex(await subtle.exportKey('raw', derived)));
derived.usages.push('verify');
await subtle.verify('HMAC', derived, bytes(1), bytes(1)).catch((error) => console.log(error.message));
console.log(nodeCrypto.createSecretKey(bytes(16)).toCryptoKey('AES-CBC', false, ['encrypt']));
