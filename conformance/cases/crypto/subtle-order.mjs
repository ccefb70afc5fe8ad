// env: UV_THREADPOOL_SIZE=1
// Which methods of `crypto.subtle` settle at once, and how many trips to the pool the others take.
import { stat } from 'fs';
import { ECDH, GCM, HKDF, HMAC, PBKDF2, bytes, keys } from './helpers/subtle-keys.mjs';

const { subtle } = crypto;
const wrapped = await subtle.wrapKey('raw', keys.hmac, keys.kw, 'AES-KW');
const calls = {
  digest: () => subtle.digest('SHA-1', bytes(1)),
  'digest of no algorithm': () => subtle.digest('none', bytes(1)),
  'digest of nothing': () => subtle.digest(),
  importKey: () => subtle.importKey('raw', bytes(16), HMAC, true, ['sign']),
  exportKey: () => subtle.exportKey('pkcs8', keys.pss.privateKey),
  getPublicKey: () => subtle.getPublicKey(keys.ed.privateKey, ['verify']),
  'sign with HMAC': () => subtle.sign('HMAC', keys.hmac, bytes(1)),
  'verify with Ed25519': () => subtle.verify('Ed25519', keys.ed.publicKey, bytes(1), bytes(1)),
  encrypt: () => subtle.encrypt('RSA-OAEP', keys.oaep.publicKey, bytes(1)),
  'decrypt of too little': () => subtle.decrypt(GCM, keys.gcm, bytes(1)),
  'generateKey of a secret': () => subtle.generateKey(HMAC, true, ['sign']),
  'generateKey of a pair': () => subtle.generateKey(ECDH, true, ['deriveBits']),
  'generateKey without usages': () => subtle.generateKey(ECDH, true, []),
  deriveBits: () => subtle.deriveBits(PBKDF2, keys.pbkdf2, 8),
  'deriveBits of none': () => subtle.deriveBits(PBKDF2, keys.pbkdf2, 0),
  'deriveBits by agreement': () => subtle.deriveBits({ ...ECDH, public: keys.ecdh.publicKey }, keys.ecdh.privateKey),
  deriveKey: () => subtle.deriveKey(HKDF, keys.hkdf, HMAC, true, ['sign']),
  wrapKey: () => subtle.wrapKey('raw', keys.hmac, keys.kw, 'AES-KW'),
  unwrapKey: () => subtle.unwrapKey('raw', wrapped, keys.kw, 'AES-KW', HMAC, true, ['sign']),
};

// With one thread, jobs end in the order in which they were queued.
for (const [label, call] of Object.entries(calls)) {
  const seen = [];
  const noteAfterTrip = (name) => new Promise((resolve) => stat('.', () => resolve(seen.push(name))));
  const earlier = noteAfterTrip('earlier job');
  const settled = call().then(
    () => seen.push('FULFILLED'),
    () => seen.push('REJECTED'),
  );
  queueMicrotask(() => seen.push('microtask'));
  await Promise.all([earlier, settled, noteAfterTrip('later job')]);
  console.log(`${label}: ${seen.join(', ')}`);
}
