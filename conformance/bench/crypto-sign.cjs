// 200 signatures and checks each with RSA-2048, P-256 and Ed25519.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { generateKeyPairSync, sign, verify } = require('crypto');

const message = Buffer.from('header.payload');
let valid = 0;
for (const [hash, ...recipe] of [
  ['sha256', 'rsa', { modulusLength: 2048 }],
  ['sha256', 'ec', { namedCurve: 'P-256' }],
  [null, 'ed25519'],
]) {
  const { publicKey, privateKey } = generateKeyPairSync(...recipe);
  for (let round = 0; round < 200 * SCALE; round++)
    valid += Number(verify(hash, message, publicKey, sign(hash, message, privateKey)));
}
console.log(valid);
