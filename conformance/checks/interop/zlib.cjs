// node conformance/checks/interop/zlib.cjs MINODE
//
// Has minode and Node each decompress what the other compressed, in every format, through each interface and with a
// range of options. Then streams 1 GB through gzip and back in minode, which must stay under 60 MB resident.
const { check, payload, run } = require('./harness.cjs');

const PEER = require.resolve('./zlib-peer.cjs');
const RUNTIMES = { minode: process.argv[2], Node: process.execPath };
const MAX_MEGABYTES = 60;

const dictionary = '0,0,0,65536,65536,131072,';
const CASES = [
  ['Gzip', 'Gunzip', {}],
  ['Gzip', 'Unzip', { level: 1, memLevel: 1, windowBits: 9 }],
  ['Deflate', 'Inflate', { level: 9, dictionary }],
  ['Deflate', 'Unzip', { level: 0 }],
  ...[1, 2, 3, 4].map((strategy) => ['Deflate', 'Inflate', { strategy }]),
  ['DeflateRaw', 'InflateRaw', { flush: 2, dictionary }],
  ['BrotliCompress', 'BrotliDecompress', { params: { 1: 11 } }],
  ['BrotliCompress', 'BrotliDecompress', { params: { 1: 1, 2: 10 }, flush: 1 }],
  ['BrotliCompress', 'BrotliDecompress', { params: { 1: 5, 7: 1, 8: 4 } }],
  ['BrotliCompress', 'BrotliDecompress', { params: { 1: 5 }, dictionary }],
  ['BrotliCompress', 'BrotliDecompress', { params: { 1: 9, 2: 10 }, dictionary }],
  ['ZstdCompress', 'ZstdDecompress', {}],
  ['ZstdCompress', 'ZstdDecompress', { params: { 100: 12, 201: 1 }, flush: 1, dictionary }],
];

// Repetitive blocks, then this text, which makes Brotli use its built-in words.
const body = Buffer.concat([payload(300_000).body, require('fs').readFileSync(__filename)]);
const convert = (runtime, form, kind, options, input) => {
  return run(RUNTIMES[runtime], [PEER, form, kind, JSON.stringify(options)], input).stdout;
};

for (const [packer, unpacker, options] of CASES) {
  for (const [from, to] of [['minode', 'Node'], ['Node', 'minode']]) {
    const failed = ['sync', 'callback', 'stream'].filter((form) => {
      const packed = convert(from, form, packer, options, body);
      return !convert(to, form, unpacker, { dictionary: options.dictionary }, packed).equals(body);
    });
    check(`${from} ${packer} ${JSON.stringify(options)} to ${to} ${unpacker}`, failed.length === 0, failed.join());
  }
}

const { intact, megabytes } = JSON.parse(run(RUNTIMES.minode, [PEER, 'bulk']).stdout);
check('1 GB through gzip and back', intact);
check('1 GB through gzip and back: peak memory', megabytes < MAX_MEGABYTES, `${megabytes} MB`);
