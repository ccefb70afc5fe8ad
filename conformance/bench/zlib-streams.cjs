// 16 MB through each format's streams and back.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { pipeline } = require('stream/promises');
const zlib = require('zlib');

const chunks = Array(256 * SCALE).fill(require('../helpers/prose.cjs')(1 << 16));
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };

async function measure(source) {
  let total = 0;
  for await (const chunk of source) total += chunk.length;
  console.log(total);
}

(async () => {
  await pipeline(chunks, zlib.createGzip(), zlib.createGunzip(), measure);
  await pipeline(chunks, zlib.createBrotliCompress(quick), zlib.createBrotliDecompress(), measure);
  await pipeline(chunks, zlib.createZstdCompress(), zlib.createZstdDecompress(), measure);
})();
