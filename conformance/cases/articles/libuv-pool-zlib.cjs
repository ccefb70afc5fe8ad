// Asynchronous zlib calls need a pool thread; the Sync forms do not.
const zlib = require('zlib');
const { hold, observe } = require('../../helpers/barrier.cjs');

const packed = zlib.gzipSync('payload');
observe(hold(4), {
  deflate: (done) => zlib.deflate('payload', done),
  gunzip: (done) => zlib.gunzip(packed, (err, out) => done(err, String(out))),
  gunzipSync: (done) => done(null, String(zlib.gunzipSync(packed))),
});
