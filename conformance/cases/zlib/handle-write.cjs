// The private `writeSync`, driven as pngjs drives it.
const zlib = require('node:zlib');

const original = Buffer.from(Array.from({ length: 3000 }, (_, index) => (index * index) % 251));
const packed = zlib.deflateSync(original);
const stream = new zlib.Inflate({ chunkSize: 1024 });
const pieces = [];
for (let left = packed.length, room = 0; room === 0; ) {
  const out = stream._outBuffer;
  const result = stream._handle.writeSync(zlib.constants.Z_FINISH, packed, packed.length - left, left, out, stream._outOffset, out.length);
  [left, room] = result ?? stream._writeState.toReversed();
  pieces.push(Buffer.from(out.subarray(0, out.length - room)));
}
console.log(pieces.map((piece) => piece.length), Buffer.concat(pieces).equals(original));
