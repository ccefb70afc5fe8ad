const fs = require('fs');
const { once } = require('events');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);

async function report(label, stream) {
  const events = [];
  for (const name of ['open', 'ready', 'end', 'finish']) stream.on(name, () => events.push(name));
  stream.on('error', (error) => events.push(error.code));
  if (stream.readable) stream.on('data', (chunk) => events.push(`[${chunk}]`));
  await new Promise((resolve) => stream.on('close', resolve));
  console.log(label, events.join(' '), stream.bytesRead ?? stream.bytesWritten, stream.fd);
}

(async () => {
  const writer = fs.createWriteStream('file');
  for (const text of ['ab', 'cd', 'é€']) writer.write(text);
  await report('write', writer.end('z'));
  await report('overwrite', fs.createWriteStream('file', { flags: 'r+', start: 1 }).end('B'));
  await report('range', fs.createReadStream('file', { start: 1, end: 8, highWaterMark: 2, encoding: 'utf8' }));
  await report('missing', fs.createReadStream('missing'));
  await report('directory', fs.createReadStream('.'));
  await report('destroyed early', fs.createWriteStream('other').destroy());

  const takesOneByte = (fd, bytes, offset, length, position, done) => fs.write(fd, bytes, offset, 1, position, done);
  await report(
    'short writes',
    fs.createWriteStream('other', { fs: { ...fs, write: takesOneByte, writev: null } }).end('abc'),
  );

  const handle = await fs.promises.open('other');
  await Promise.all([once(handle, 'close'), report('handle', handle.createReadStream())]);
  console.log(handle.fd);
})();
