// env: UV_THREADPOOL_SIZE=1
// With one thread, a chain of stats takes turns with the trips of a call, and so counts them.
const fs = require('fs');
const zlib = require('zlib');

function count(label, start) {
  return new Promise((resolve) => {
    let trips = 0;
    let done = false;
    const stat = () => fs.stat(__filename, () => (done ? resolve(console.log(label, trips)) : stat(++trips)));
    stat();
    start(() => (done = true));
  });
}

(async () => {
  const large = zlib.gzipSync(Buffer.alloc(40_000));
  await count('gzip', (done) => zlib.gzip('small', done));
  await count('brotliCompress', (done) => zlib.brotliCompress('small', done));
  await count('gunzip of two full chunks and a part', (done) => zlib.gunzip(large, done));
  await count('with larger chunks', (done) => zlib.gunzip(large, { chunkSize: 65536 }, done));
  await count('as a stream', (done) => zlib.createGunzip().end(large).resume().on('end', done));
  await count('corrupt', (done) => zlib.gunzip('garbage', done));
  await count('padded', (done) => zlib.gunzip(Buffer.concat([zlib.gzipSync('a'), Buffer.alloc(1)]), done));
})();
