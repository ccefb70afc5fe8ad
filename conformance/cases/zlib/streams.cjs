const { once } = require('events');
const zlib = require('zlib');

const PAIRS = [['Gzip', 'Gunzip'], ['DeflateRaw', 'InflateRaw'], ['BrotliCompress', 'BrotliDecompress'], ['ZstdCompress', 'ZstdDecompress']];

(async () => {
  for (const [packer, unpacker] of PAIRS) {
    const input = new zlib[packer]();
    const output = input.pipe(new zlib[unpacker]()).setEncoding('utf8');
    input.write('flushed');
    input.flush();
    console.log(packer, await once(output, 'data'));
    output.pause();
    if (packer === 'Gzip') await new Promise((resolve) => input.params(0, zlib.constants.Z_DEFAULT_STRATEGY, resolve));
    input.end('rest');
    console.log(await output.toArray(), input.bytesWritten);
  }

  const stalled = zlib.createGunzip();
  for (const event of ['finish', 'end', 'close']) stalled.on(event, () => console.log(event));
  stalled.end(zlib.gzipSync(Buffer.alloc(200_000)));
  const sizes = [];
  await once(stalled.on('data', (chunk) => sizes.push(chunk.length)), 'close');
  console.log(sizes.length, sizes.at(-1));

  const bytewise = zlib.createUnzip();
  for (const byte of Buffer.concat([zlib.gzipSync('one '), zlib.gzipSync('two')])) bytewise.write(Buffer.of(byte));
  console.log((await bytewise.end().toArray()).join(''));

  const { buffer, engine } = zlib.inflateSync(zlib.deflateSync('info'), { info: true });
  console.log(`${buffer}`, engine instanceof zlib.Inflate, engine.bytesWritten);
})();
