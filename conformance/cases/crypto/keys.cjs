const crypto = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');

const message = Buffer.from('message');
for (const [type, options, hash, container] of [
  ['rsa', { modulusLength: 1024 }, 'sha256', 'pkcs1'],
  ['rsa-pss', { modulusLength: 1024, hashAlgorithm: 'sha256' }, 'sha256', 'pkcs8'],
  ['ec', { namedCurve: 'P-256' }, 'sha384', 'sec1'],
  ['ed25519', {}, null, 'pkcs8'],
]) {
  const { publicKey, privateKey } = crypto.generateKeyPairSync(type, options);
  const locked = privateKey.export({ type: container, format: 'pem', cipher: 'aes-128-cbc', passphrase: 'open' });
  const unlocked = crypto.createPrivateKey({ key: locked, passphrase: 'open' });
  const signature = crypto.sign(hash, message, unlocked);
  const spki = { type: 'spki', format: 'der' };
  const verifies = (data) => crypto.verify(hash, data, { key: publicKey.export(spki), ...spki }, signature);
  console.log(publicKey.asymmetricKeyType, publicKey.asymmetricKeyDetails, locked.split('\n')[0]);
  console.log(verifies(message), verifies(Buffer.from('forged')), structuredClone(unlocked).equals(privateKey));
  attempt(() => crypto.createPrivateKey(locked));
}

// Ed25519 is deterministic, so a fixed key pins down the encodings and the signature.
const x = '11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo';
const fixed = crypto.createPrivateKey({
  format: 'jwk',
  key: { kty: 'OKP', crv: 'Ed25519', x, d: 'nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A' },
});
console.log(
  crypto.createPublicKey(fixed).export({ type: 'spki', format: 'pem' }),
  crypto.sign(null, Buffer.alloc(0), fixed).toString('hex'),
);

attempt(() => crypto.createPublicKey('not a key'));
attempt(() => crypto.sign(null, message, crypto.createPublicKey(fixed)));
attempt(() => fixed.export({ type: 'pkcs1', format: 'pem' }));

const [alice, bob] = [crypto.createECDH('prime256v1'), crypto.createECDH('prime256v1')];
const [fromAlice, fromBob] = [alice.generateKeys(), bob.generateKeys(undefined, 'compressed')];
console.log(alice.computeSecret(fromBob).equals(bob.computeSecret(fromAlice)));
attempt(() => alice.computeSecret(Buffer.alloc(65, 4)));
