// 100,000 hashes and MACs of short strings, and as many UUIDs.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { createHash, createHmac, randomUUID } = require('crypto');

let digest = '';
let length = 0;
for (let round = 0; round < 100000 * SCALE; round++) {
  digest = createHmac('sha256', 'key').update(createHash('sha1').update(digest).digest('hex')).digest('base64');
  length += randomUUID().length;
}
console.log(digest, length);
