// Data that is cut short, corrupt, followed by more, or too large, in each format.
const zlib = require('zlib');

const PAIRS = [['gzip', 'gunzip'], ['gzip', 'unzip'], ['deflate', 'unzip'], ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'], ['brotliCompress', 'brotliDecompress'], ['zstdCompress', 'zstdDecompress']];

function show(label, action) {
  try {
    console.log(` ${label}: ${action()}`);
  } catch (error) {
    console.log(` ${label}:`, error.name, error.code, error.errno, error.message);
  }
}

for (const names of PAIRS) {
  console.log(names.join(' '));
  const [pack, unpack] = names.map((name) => zlib[`${name}Sync`]);
  const packed = pack('hello hello');
  const followedBy = (more) => Buffer.concat([packed, Buffer.from(more)]);
  const dictionary = Buffer.from('hello hello hello world');
  show('cut', () => unpack(packed.subarray(0, -3)));
  show('empty', () => unpack(''));
  show('corrupt', () => unpack('garbage garbage'));
  show('twice', () => unpack(followedBy(packed)));
  show('padded', () => unpack(followedBy([0, 0, 1])));
  show('junk', () => unpack(followedBy('junk1234')));
  show('junk refused', () => unpack(followedBy([0]), { rejectGarbageAfterEnd: true }));
  show('too large', () => unpack(packed, { maxOutputLength: 10 }));
  show('dictionary', () => unpack(pack('hello world', { dictionary }), { dictionary }));
  show('flush mode', () => pack('', { flush: 9 }));
}

const needy = zlib.deflateSync('hello', { dictionary: Buffer.from('hello') });
show('no dictionary', () => zlib.inflateSync(needy));
show('wrong dictionary', () => zlib.inflateSync(needy, { dictionary: Buffer.from('other') }));
show('partial allowed', () => zlib.gunzipSync(zlib.gzipSync('hello').subarray(0, -3), { finishFlush: zlib.Z_SYNC_FLUSH }));
show('pledge', () => zlib.zstdCompressSync('a', { pledgedSrcSize: 3 }));
show('parameter', () => zlib.brotliCompressSync('a', { params: { 9: 1 } }));
show('parameter', () => zlib.zstdCompressSync('a', { params: { 107: 130 } }));
show('reset', () => zlib.createGzip().end('a').reset());
show('crc32', () => zlib.crc32(Buffer.from('lo'), zlib.crc32('hel')));
