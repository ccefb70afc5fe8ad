// Many small messages through gzipSync and gunzipSync.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { gunzipSync, gzipSync } = require('zlib');

const message = require('../helpers/prose.cjs')(500);
let total = 0;
for (let i = 0; i < 8000 * SCALE; i++) total += gunzipSync(gzipSync(message)).length;
console.log(total);
