// Streams 256 MB through AES-GCM into SHA-256.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { createCipheriv, createHash } = require('crypto');
const { pipeline } = require('stream/promises');

const block = Buffer.alloc(1 << 16, 1);
const hash = createHash('sha256');
function* blocks() {
  for (let count = 0; count < 4096 * SCALE; count++) yield block;
}
pipeline(blocks, createCipheriv('aes-256-gcm', Buffer.alloc(32), Buffer.alloc(12)), hash).then(() =>
  console.log(hash.digest('hex')),
);
