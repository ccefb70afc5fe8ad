// Counts the pool round trips of each call by alternating it with a chain of one-trip jobs.
// env: UV_THREADPOOL_SIZE=1
const fs = require('fs');
const crypto = require('crypto');
const path = require('path');
const zlib = require('zlib');
const { dir } = require('../../helpers/scratch.cjs');

const fsp = fs.promises;
const at = (name) => path.join(dir, name);
const big = Buffer.alloc(1200 * 1024);
fs.writeFileSync(at('empty'), '');
fs.writeFileSync(at('small'), 'x');
fs.writeFileSync(at('big'), big);
const noise = crypto.randomBytes(40000);
const packed = zlib.gzipSync('x');
const packedBig = zlib.gzipSync(Buffer.alloc(40000));
const calls = {
  stat: (d) => fs.stat(dir, d),
  'readFile small': (d) => fs.readFile(at('small'), d),
  'readFile utf8': (d) => fs.readFile(at('small'), 'utf8', d),
  'readFile empty': (d) => fs.readFile(at('empty'), d),
  'readFile 1200 KiB': (d) => fs.readFile(at('big'), d),
  'readFile missing': (d) => fs.readFile(at('none'), d),
  'readFile directory': (d) => fs.readFile(dir, d),
  'promises.readFile small': (d) => fsp.readFile(at('small')).then(d),
  'promises.readFile empty': (d) => fsp.readFile(at('empty')).then(d),
  'promises.readFile 1200 KiB': (d) => fsp.readFile(at('big')).then(d),
  writeFile: (d) => fs.writeFile(at('w'), 'x', d),
  'writeFile empty': (d) => fs.writeFile(at('w'), '', d),
  'writeFile 1200 KiB': (d) => fs.writeFile(at('w'), big, d),
  'writeFile flush': (d) => fs.writeFile(at('w'), 'x', { flush: true }, d),
  appendFile: (d) => fs.appendFile(at('w'), 'x', d),
  'promises.writeFile': (d) => fsp.writeFile(at('w'), 'x').then(d),
  'promises.writeFile empty': (d) => fsp.writeFile(at('w'), '').then(d),
  'promises.writeFile 1200 KiB': (d) => fsp.writeFile(at('w'), big).then(d),
  'createReadStream end': (d) => fs.createReadStream(at('small')).on('end', d).resume(),
  'createReadStream close': (d) => fs.createReadStream(at('small')).on('close', d).resume(),
  'createWriteStream finish': (d) => fs.createWriteStream(at('w')).on('finish', d).end('x'),
  'createWriteStream close': (d) => fs.createWriteStream(at('w')).on('close', d).end('x'),
  readdir: (d) => fs.readdir(dir, d),
  copyFile: (d) => fs.copyFile(at('small'), at('copy'), d),
  truncate: (d) => fs.truncate(at('copy'), d),
  gzip: (d) => zlib.gzip('x', d),
  deflate: (d) => zlib.deflate('x', d),
  gunzip: (d) => zlib.gunzip(packed, d),
  'gzip to 40 kB': (d) => zlib.gzip(noise, d),
  'gunzip to 40 kB': (d) => zlib.gunzip(packedBig, d),
  brotliCompress: (d) => zlib.brotliCompress('x', d),
  pbkdf2: (d) => crypto.pbkdf2('k', 's', 1, 8, 'sha256', d),
  scrypt: (d) => crypto.scrypt('k', 's', 8, { N: 16 }, d),
  randomBytes: (d) => crypto.randomBytes(8, d),
  'randomBytes 0': (d) => crypto.randomBytes(0, d),
  generateKeyPair: (d) => crypto.generateKeyPair('ed25519', d),
  lookup: (d) => require('dns').lookup('localhost', d),
};
(async () => {
  for (const [label, start] of Object.entries(calls)) {
    await new Promise((resolve) => setTimeout(resolve, 2));
    await new Promise((resolve) => {
      let finished = false;
      start(() => { finished = true; });
      let trips = 0;
      const probe = () => fs.access(dir, () => {
        trips++;
        if (finished) resolve(console.log(`${label}: ${trips}`));
        else probe();
      });
      // The first probe goes in after ticks and microtasks, behind the call's first job.
      queueMicrotask(() => process.nextTick(() => process.nextTick(() => process.nextTick(() => {
        if (finished) resolve(console.log(`${label}: 0`));
        else probe();
      }))));
    });
  }
})();
