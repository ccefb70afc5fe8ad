// An Ed25519 key of small order has one signature that fits every message, so it verifies nothing.
const crypto = require('crypto');

const neutral = Buffer.alloc(32).fill(1, 0, 1);
const orderTwo = Buffer.from(`ec${'ff'.repeat(30)}7f`, 'hex');
const signature = Buffer.concat([neutral, Buffer.alloc(32)]);
for (const point of [neutral, orderTwo, Buffer.alloc(32)]) {
  const key = crypto.createPublicKey({ format: 'raw-public', asymmetricKeyType: 'ed25519', key: point });
  console.log([...'abcdefgh'].filter((message) => crypto.verify(null, Buffer.from(message), key, signature)));
}
