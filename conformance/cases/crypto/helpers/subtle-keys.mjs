// One key of each kind for `crypto.subtle`. The secret ones are always the same.
const { subtle } = crypto;

export const bytes = (length) => Uint8Array.from({ length }, (_, index) => index + 1);
export const hex = (buffer) => Buffer.from(buffer).toString('hex');

const secret = (algorithm, usages, extractable = true) =>
  subtle.importKey('raw', bytes(16), algorithm, extractable, usages);
const pair = (algorithm, usages) => subtle.generateKey(algorithm, true, usages);

export const HMAC = { name: 'HMAC', hash: 'SHA-256' };
export const ECDH = { name: 'ECDH', namedCurve: 'P-256' };
export const RSA = { modulusLength: 1024, publicExponent: new Uint8Array([1, 0, 1]), hash: 'SHA-256' };
export const HKDF = { name: 'HKDF', hash: 'SHA-1', salt: bytes(1), info: bytes(2) };
export const PBKDF2 = { name: 'PBKDF2', hash: 'SHA-512', salt: bytes(4), iterations: 3 };
export const GCM = { name: 'AES-GCM', iv: bytes(12) };

export const keys = {
  hmac: await secret({ name: 'hmac', hash: 'sha-256' }, ['verify', 'sign', 'sign']),
  gcm: await secret('AES-GCM', ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'], false),
  cbc: await secret('AES-CBC', ['encrypt', 'decrypt']),
  ctr: await secret('AES-CTR', ['encrypt', 'decrypt']),
  kw: await secret('AES-KW', ['wrapKey', 'unwrapKey']),
  pbkdf2: await secret('PBKDF2', ['deriveBits', 'deriveKey'], false),
  hkdf: await secret('HKDF', ['deriveBits', 'deriveKey'], false),
  pss: await pair({ name: 'RSA-PSS', ...RSA }, ['sign', 'verify']),
  oaep: await pair({ name: 'RSA-OAEP', ...RSA }, ['encrypt', 'decrypt']),
  ecdh: await pair(ECDH, ['deriveBits', 'deriveKey']),
  ecdsa: await pair({ name: 'ECDSA', namedCurve: 'P-384' }, ['sign', 'verify']),
  ed: await pair('Ed25519', ['sign', 'verify']),
  x: await pair('X25519', ['deriveBits']),
};
