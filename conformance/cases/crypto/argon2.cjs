// Argon2 through `crypto` and `crypto.subtle`.
const { argon2, argon2Sync, subtle } = require('node:crypto');
const { attempt } = require('../../helpers/attempt.cjs');

const base = { message: 'password', nonce: Buffer.from('some nonce'), parallelism: 2, tagLength: 8, memory: 32, passes: 2 };
for (const variant of ['argon2d', 'argon2i', 'argon2id', 'other']) attempt(() => argon2Sync(variant, base).toString('hex'));
for (const change of [{ secret: 'a', associatedData: 'b' }, { nonce: 'short' }, { memory: 15 }, { passes: undefined }, { tagLength: 3 }]) {
  attempt(() => argon2Sync('argon2id', { ...base, ...change }).toString('hex'));
}

argon2('argon2id', base, async (error, key) => {
  console.log(error, key.toString('hex'));
  const password = await subtle.importKey('raw-secret', Buffer.from(base.message), 'Argon2id', false, ['deriveBits']);
  for (const [change, bits] of [[{}, 64], [{ secretValue: Buffer.of(1) }, 64], [{}, 16], [{ memory: 1 }, 64], [{ version: 16 }, 64]]) {
    const derived = subtle.deriveBits({ name: 'Argon2id', ...base, ...change }, password, bits);
    console.log(await derived.then((result) => Buffer.from(result).toString('hex'), String));
  }
});
