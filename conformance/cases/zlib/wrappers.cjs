// The zlib and gzip wrappers: their optional parts, their faults, and input that comes a byte at a time.
const { Readable } = require('stream');
const zlib = require('zlib');
const { attempt } = require('../../helpers/attempt.cjs');

const TEXT = 'to be or not to be, '.repeat(20);
const dictionary = Buffer.from('or not to be');
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const altered = (bytes, index, mask) => Buffer.from(bytes.with(index, bytes.at(index) ^ mask));

const gzipped = zlib.gzipSync(TEXT);
const deflated = zlib.deflateSync(TEXT);
const fields = join([0x1f, 0x8b, 8, 30, 1, 2, 3, 4, 0, 3], [2, 0, 9, 9], 'name\0', 'comment\0');
const sum = zlib.crc32(fields);
const full = join(fields, [sum & 255, (sum >> 8) & 255], gzipped.subarray(10));
const withDictionary = zlib.deflateSync(TEXT, { dictionary });

const inputs = {
  'every part of a header': [full],
  'two members and padding': [join(full, gzipped, [0, 0])],
  zlib: [deflated],
  'a dictionary': [withDictionary, { dictionary }],
  'no dictionary': [withDictionary],
  'another dictionary': [withDictionary, { dictionary: join('other') }],
  'a small window': [zlib.deflateSync(TEXT, { windowBits: 9 }), { windowBits: 9 }],
  'too large a window': [deflated, { windowBits: 9 }],
  magic: [altered(gzipped, 1, 1)],
  method: [altered(gzipped, 2, 1)],
  flags: [altered(gzipped, 3, 0x80)],
  'header sum': [altered(full, 13, 1)],
  'block type': [join(gzipped.subarray(0, 10), [7])],
  'stored length': [join(gzipped.subarray(0, 10), [1, 5, 0, 0, 0])],
  distance: [join(gzipped.subarray(0, 10), [3, 2, 0, 0])],
  crc: [altered(gzipped, -5, 1)],
  length: [altered(gzipped, -1, 1)],
  adler: [altered(deflated, -1, 1)],
  'cut short': [gzipped.subarray(0, -1)],
};

async function main() {
  for (const [label, [input, options]] of Object.entries(inputs)) {
    attempt(() => `${label}: ${zlib.unzipSync(input, options).length}`);
    const pieces = Readable.from(Array.from(input, (byte) => Buffer.of(byte))).pipe(zlib.createUnzip(options));
    await pieces.toArray().then(
      (chunks) => console.log('  in pieces:', Buffer.concat(chunks).length),
      (error) => console.log('  in pieces:', error.message),
    );
  }

  for (const options of [
    { level: 0 },
    { level: 1 },
    { level: 5 },
    {},
    { level: 9 },
    { strategy: 2 },
    { windowBits: 10, dictionary },
  ]) {
    console.log(zlib.deflateSync('', options).toString('hex'), zlib.gzipSync('', options).toString('hex'));
  }

  const stream = zlib.createGzip();
  stream.write(TEXT);
  await new Promise((resolve) => stream.params(6, zlib.constants.Z_HUFFMAN_ONLY, resolve));
  const output = Buffer.concat(await stream.end(TEXT).toArray());
  console.log(
    'retuned midway:',
    zlib.gunzipSync(output).toString() === TEXT + TEXT,
  );
}

main();
