// gzip and gunzip of 4 MB, 8 times, with callbacks.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { promisify } = require('util');
const zlib = require('zlib');

const text = require('../helpers/prose.cjs')(4 << 20);
const [gzip, gunzip] = [zlib.gzip, zlib.gunzip].map(promisify);

(async () => {
  let intact = 0;
  for (let i = 0; i < 8 * SCALE; i++) intact += text.equals(await gunzip(await gzip(text)));
  console.log(intact);
})();
