// One end of a check of compressed data, on any runtime.
//
//   zlib-peer.cjs sync|callback|stream CLASS OPTIONS    converts stdin to stdout; OPTIONS is JSON
//   zlib-peer.cjs bulk                                  streams 1 GB through gzip and back, and prints how that went
const { buffer } = require('stream/consumers');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');
const zlib = require('zlib');
const { blocks } = require('./peer.cjs');

async function bulk() {
  const checksums = [0, 0];
  const summing = (side) => async function* (chunks) {
    for await (const chunk of chunks) {
      checksums[side] = zlib.crc32(chunk, checksums[side]);
      if (side === 0) yield chunk;
    }
  };
  await pipeline(blocks(1 << 30), summing(0), zlib.createGzip(), zlib.createGunzip(), summing(1));
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(JSON.stringify({ intact: checksums[0] === checksums[1] && checksums[0] !== 0, megabytes }));
}

async function convert(form, kind, json) {
  const options = JSON.parse(json, (key, value) => (key === 'dictionary' ? Buffer.from(value) : value));
  if (form === 'stream') return pipeline(process.stdin, new zlib[kind](options), process.stdout);
  const name = kind[0].toLowerCase() + kind.slice(1);
  const call = form === 'sync' ? zlib[`${name}Sync`] : promisify(zlib[name]);
  return process.stdout.write(await call(await buffer(process.stdin), options));
}

if (process.argv[2] === 'bulk') bulk();
else convert(...process.argv.slice(2));
